"""Saved maps: a NumPy archive of numbers and one JSON header. docs/saved-maps.md describes it."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import orjson

from mdscli.errors import DataError
from mdscli.io.archives import open_seekable, open_zip
from mdscli.io.reports import report_dict, report_from
from mdscli.io.streams import source_name
from mdscli.model.datasets import Rows
from mdscli.model.maps import Embedding, Orientation, Rule, SavedMap
from mdscli.model.recipe import Recipe, Step
from mdscli.model.tree import Tree
from mdscli.options.rules import Path

FORMAT, VERSION = "mdscli map", 2

Header = dict[str, Any]
Arrays = dict[str, Any]  # dense or sparse

_SPARSE_PARTS = ("data", "indices", "indptr")
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    EOFError,
    RuntimeError,
)


def map_bytes(saved: SavedMap) -> Iterator[bytes]:
    embedding, rows = saved.embedding, saved.embedding.rows
    recipe_values, recipe_arrays = _values_and_arrays(saved.recipe)
    if (tree := saved.recipe.tree) is not None:
        recipe_values["tree"] = tree.names
        recipe_arrays |= {"tree_parents": tree.parents, "tree_lengths": tree.lengths}
    rule_values, rule_arrays = _values_and_arrays(saved.rule)
    arrays = {
        "points": embedding.points,
        "reference": saved.reference,
        "turn": saved.orientation.rotation,
        "shift": saved.orientation.shift,
        **recipe_arrays,
        **{f"step_{place}": step.learnt for place, step in enumerate(saved.recipe.steps)},
        **{f"rule_{name}": array for name, array in rule_arrays.items()},
    }
    assert embedding.report is not None
    header = {
        "format": FORMAT,
        "ids": rows.ids if rows.given_ids else None,
        "id_name": rows.id_name,
        "label": rows.label,
        "labels": rows.carried[rows.label] if rows.label else None,
        "report": report_dict(embedding.report),
        **recipe_values,
        "steps": [step.name for step in saved.recipe.steps],
        "rule": saved.rule.name,
        "rule_values": rule_values,
        "shapes": {name: array.shape for name, array in arrays.items()},
    }
    text = np.frombuffer(orjson.dumps(header, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8)
    archive = io.BytesIO()
    np.savez(archive, version=np.array(VERSION), header=text, **_dense_parts(arrays))
    yield archive.getvalue()


def _values_and_arrays(holder: Any) -> tuple[Header, Arrays]:
    """A dataclass's fields: those that JSON holds, and the arrays."""
    everything = {field.name: getattr(holder, field.name) for field in fields(holder)}
    arrays = {name: value for name, value in everything.items() if getattr(value, "ndim", 0)}
    return {name: value for name, value in everything.items() if name not in arrays}, arrays


def _dense_parts(arrays: Arrays) -> Arrays:
    parts = {}
    for name, array in arrays.items():
        if isinstance(array, np.ndarray):
            parts[name] = array
        else:
            parts |= {f"{name}.{part}": getattr(array, part) for part in _SPARSE_PARTS}
    return parts


def read_map(path: Path, rules: Mapping[str, type[Rule]], check: Callable[[SavedMap], None]) -> SavedMap:
    """`rules` are the known ones by name, and `check` raises ValueError unless the map's parts fit together."""
    source = source_name(path)
    with open_seekable(path) as file:
        try:
            with open_zip(file, source), np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                saved = _assembled(*_unpacked(archive, source), rules)
            check(saved)
        except DataError:
            raise
        except _SIGNS_OF_DAMAGE:
            raise DataError(f"{source} is cut off, damaged or not a map. `mdscli embed --save` writes one") from None
    return saved


def _unpacked(archive: Mapping[str, Any], source: str) -> tuple[Header, Arrays]:
    header = orjson.loads(archive["header"].tobytes())
    _require(header["format"] == FORMAT)
    version = int(archive["version"])
    if version > VERSION:
        raise DataError(f"{source} has map format {version}, and this mdscli reads up to {VERSION}. Upgrade mdscli")
    if version == 1:
        header = _from_format_1(header, archive)
    header["version"] = version
    return header, {name: _array(archive, name, tuple(shape)) for name, shape in header["shapes"].items()}


def _from_format_1(header: Header, archive: Mapping[str, Any]) -> Header:
    """It did not list its arrays, so the report has to tell which of the optional ones must be there."""
    report, rule_values = header["report"], {}
    names = set(archive) - {"version", "header"}
    if header["rule"] == "squared" and (correction := report["correction"]):
        rule_values = {"correction": correction, "constant": float(archive[f"rule_{correction}"])}
        names.remove(f"rule_{correction}")
    if report["method"] == "nonmetric" and archive["rule_points"].any():
        names |= {"rule_distances", "rule_disparities"}
    return header | {"rule_values": rule_values, "shapes": {name: archive[name].shape for name in names}}


def _array(archive: Mapping[str, Any], name: str, shape: tuple[int, ...]) -> Any:
    if name in archive:
        array = archive[name]
    else:
        from scipy.sparse import csr_array

        data, indices, indptr = (archive[f"{name}.{part}"] for part in _SPARSE_PARTS)
        array = csr_array((data, indices, indptr), shape=(shape[0], shape[1]))
        array.check_format()  # compiled loops trust the indices
    _require(array.shape == shape and array.dtype.kind in "fi")
    return array


def _assembled(header: Header, arrays: Arrays, rules: Mapping[str, type[Rule]]) -> SavedMap:
    ids, label, points = header["ids"], header["label"], arrays["points"]
    carried = {label: header["labels"]} if label else {}
    _require(all(_is_text(cells, len(points)) for cells in (ids, *carried.values()) if cells is not None))
    rows = Rows(len(points), ids, header["id_name"], carried, label)

    steps = tuple(Step(name, arrays[f"step_{place}"]) for place, name in enumerate(header["steps"]))
    known: Header = header | arrays | {"steps": steps}
    if header.get("tree") is not None:
        known["tree"] = Tree(arrays["tree_parents"], arrays["tree_lengths"], header["tree"])
    recipe = Recipe(**{field.name: known[field.name] for field in fields(Recipe) if field.name in known})
    _require(_is_text(recipe.features, len(recipe.features)))
    _require(isinstance(recipe.levels, dict) and isinstance(recipe.roles, dict))
    _require(isinstance(recipe.seed, int) and isinstance(recipe.depth, int | None))
    _require(recipe.depth or recipe.draws == 1)

    rule_arrays = {name.removeprefix("rule_"): array for name, array in arrays.items() if name.startswith("rule_")}
    rule_parts = header["rule_values"] | rule_arrays
    rule = rules[header["rule"]](**rule_parts)
    if header["version"] > 1:  # a default must not stand in for a value that is lost
        _require(all(field.name in known for field in fields(Recipe)))
        _require(len(rule_parts) == len(_values_and_arrays(rule)[0]) + len(rule_arrays))
    _require(all(np.isfinite(array).all() for array in (arrays["turn"], arrays["shift"], *rule_arrays.values())))
    orientation = Orientation(arrays["turn"], arrays["shift"])
    _require(orientation.rotation.shape == (rule.axes, points.shape[1]) == (rule.axes, *orientation.shift.shape))
    embedding = Embedding(rows, points, report_from(header["report"]))
    return SavedMap(embedding, recipe, reference=arrays["reference"], rule=rule, orientation=orientation)


def _is_text(cells: object, count: int) -> bool:
    return isinstance(cells, list) and len(cells) == count and all(isinstance(cell, str) for cell in cells)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
