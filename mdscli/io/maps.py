"""Saved maps: a NumPy archive of numbers and one JSON header. docs/saved-maps.md describes it."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson

from mdscli.errors import DataError
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Rows
from mdscli.model.maps import Embedding, Placement, SavedMap
from mdscli.model.recipe import Recipe, Step
from mdscli.options.measuring import METRIC
from mdscli.options.rules import Path

FORMAT, VERSION = "mdscli map", 1


def map_bytes(saved: SavedMap) -> Iterator[bytes]:
    rows, recipe, placement = saved.embedding.rows, saved.recipe, saved.placement
    header = {
        "format": FORMAT,
        "ids": rows.given_ids,
        "id_name": rows.id_name,
        "label": rows.label,
        "labels": rows.carried[rows.label] if rows.label else None,
        "report": saved.embedding.report,
        "features": recipe.features,
        "metric": recipe.metric,
        "power": recipe.power,
        "missing": recipe.missing,
        "steps": [step.name for step in recipe.steps],
        "levels": recipe.levels,
        "roles": recipe.roles,
        "rule": placement.rule,
    }
    arrays: dict[str, Any] = {
        "version": np.array(VERSION),
        "header": np.frombuffer(orjson.dumps(header, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8),
        "points": saved.embedding.points,
        "reference": saved.reference,
        "turn": placement.turn,
        "shift": placement.shift,
        **{f"step_{place}": step.learnt for place, step in enumerate(recipe.steps)},
        **{f"rule_{name}": array for name, array in placement.arrays.items()},
    }
    archive = io.BytesIO()
    np.savez(archive, **arrays)
    yield archive.getvalue()


def read_map(path: Path) -> SavedMap:
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = orjson.loads(arrays["header"].tobytes())
        if header["format"] != FORMAT:
            raise ValueError
        if (version := int(arrays["version"])) > VERSION:
            raise DataError(f"{path} has map format {version}, and this mdscli reads up to {VERSION}. Upgrade mdscli")
        saved = _assembled(header, {name: array for name, array in arrays.items() if array.dtype == float})
        if not _fits_together(saved):
            raise ValueError
        return saved
    except DataError:
        raise
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror or 'it is damaged'}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, LookupError, TypeError, EOFError, NotImplementedError):
        raise DataError(f"{path} is cut off, damaged or not a map. `mdscli embed --save` writes one") from None


def _fits_together(saved: SavedMap) -> bool:
    placement, recipe, rows = saved.placement, saved.recipe, saved.embedding.rows
    inputs, axes = placement.arrays["points" if placement.rule == "stress" else "weights"].shape
    measured = recipe.metric is not None and placement.rule != "linear"
    return (
        recipe.metric in (None, *METRIC.choices)
        and placement.rule in ("linear", "squared", "stress")
        and placement.turn.shape == (axes, *placement.shift.shape) == (axes, *saved.embedding.points.shape[1:])
        and (saved.reference.shape == (inputs, len(recipe.features)) if measured else inputs == len(recipe.features))
        and (not rows.given_ids or len(rows.given_ids) == rows.count)
        and all(len(cells) == rows.count for cells in rows.carried.values())
    )


def _assembled(header: dict[str, Any], arrays: dict[str, Floats]) -> SavedMap:
    label, points = header["label"], arrays["points"]
    rows = Rows(len(points), header["ids"], header["id_name"], {label: header["labels"]} if label else {}, label)
    steps = tuple(Step(name, arrays[f"step_{place}"]) for place, name in enumerate(header["steps"]))
    recipe = Recipe(
        header["features"],
        header["metric"],
        header["power"],
        header["missing"],
        steps,
        header["levels"],
        header["roles"],
    )
    rule = {name.removeprefix("rule_"): array for name, array in arrays.items() if name.startswith("rule_")}
    placement = Placement(header["rule"], rule, arrays["turn"], arrays["shift"])
    return SavedMap(Embedding(rows, points, header["report"]), recipe, placement, arrays["reference"])
