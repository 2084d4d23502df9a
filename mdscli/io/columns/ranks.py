"""--rank: features that are lineages, such as k__Bacteria|p__Firmicutes, brought to one taxonomic rank."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mdscli.errors import DataError, UsageError, counted, listed
from mdscli.model.arrays import Features, Floats
from mdscli.model.datasets import Table
from mdscli.model.log import Log
from mdscli.options.roles import RANKS

Lineage = tuple[str, ...]  # the taxa from the top down, as written

_SEPARATOR = re.compile(r"\s*[|;]\s*")
_LAST_TAXON = re.compile(r"[|;][^|;]+$")
_CONFIDENCE = re.compile(r"\(\d+(\.\d+)?\)")  # mothur's Bacteria(100)
_PREFIX = re.compile(r"(sk|[dkpcofgst])(__|:)|D_(\d+)__")
_DEPTHS = {"sk": 0, "d": 0} | {letter: depth for depth, letter in enumerate("kpcofgst")}
_UNKNOWN = ("", "__", "na", "unassigned", "unclassified", "unknown")
FEWEST_CHILDREN = 3  # before names with no prefix of a rank are taken as lineages
ROUNDING = 0.99  # a printed parent may fall a little short of its child


def at_rank(table: Table, rank: str | None, log: Log) -> Table:
    """Nested ranks count each read once at every rank, so one is picked. Other lineages are summed up to it."""
    is_nested = _is_nested(table)
    if is_nested and _is_stratified(table.features):
        return _without_strata(table, rank, log)
    if rank is None:
        if is_nested:
            ranks = _ranks_present(list(map(_lineage, table.features)))
            usual = ranks.pop(-2 if ranks[-2:] == ["species", "strain"] else -1)
            raise DataError(
                f"{table.sheet.source} holds taxa of nested ranks, so each read counts several times. "
                f"Give --rank {usual}" + (f", or one of {listed(ranks, len(RANKS))}" if ranks else "")
            )
        return table
    lineages = [_lineage(text) for text in (table.features if is_nested else _lineage_texts(table))]
    ranks = _ranks_present(lineages)
    if rank not in ranks:
        found = (
            f"Its ranks: {listed(ranks, len(RANKS))}"
            if ranks
            else "It has no lineages such as k__Bacteria;p__Firmicutes"
        )
        raise UsageError(f"--rank: {table.sheet.source} has no taxa of the rank {rank}. {found}")
    depth = RANKS.index(rank)
    if is_nested:
        kept = [place for place, lineage in enumerate(lineages) if lineage and _depths(lineage)[-1] == depth]
        values, features = table.values[:, kept], [table.features[place] for place in kept]
    else:
        values, features = _summed(table.values, [_cut(lineage, depth) for lineage in lineages])
    log.notes.append(f"rank {rank}, from {counted(len(lineages), 'feature')}")
    return replace(table, values=values, features=features)


def _is_nested(table: Table) -> bool:
    """Whether some features are the parents of others, and hold all that these do.

    A table of one rank may also have `k__Bacteria` beside its phyla, for the reads that got no further.
    """
    names = table.features
    parents = {place: _LAST_TAXON.sub("", name) for place, name in enumerate(names) if "|" in name or ";" in name}
    places = {name: place for place, name in enumerate(names)} if parents else {}
    pairs = [(places[parent], child) for child, parent in parents.items() if places.get(parent, child) != child]
    if len(pairs) < FEWEST_CHILDREN and not any(_PREFIX.match(names[parent]) for parent, _ in pairs):
        return False
    parent_places, child_places = np.array(pairs).T
    sizes: Floats = np.nan_to_num(table.values.sum(axis=0))
    return bool((sizes >= ROUNDING * np.bincount(parent_places, sizes[child_places], len(sizes))).all())


def _is_stratified(names: list[str]) -> bool:
    """HUMAnN lists each function, which is no taxon, and then each taxon's share of it: PWY-1|g__Escherichia."""
    splits = [name.split("|") for name in names if "|" in name]
    return not any(_PREFIX.match(parts[0]) for parts in splits) and any(_PREFIX.match(parts[1]) for parts in splits)


def _without_strata(table: Table, rank: str | None, log: Log) -> Table:
    if rank is not None:
        raise UsageError(f"--rank: {table.sheet.source} holds functions, not taxa")
    kept = [place for place, name in enumerate(table.features) if "|" not in name]
    strata = [name for name in table.features if "|" in name]
    log.warnings.append(f"not measured, as each is one taxon's share of another feature: {listed(strata, 3)}")
    return replace(table, values=table.values[:, kept], features=[table.features[place] for place in kept])


def _lineage_texts(table: Table) -> Sequence[str]:
    """A BIOM table has them beside the features' ids. Elsewhere they are the features' names."""
    sheet = table.sheet
    if sheet.lineages is None:
        return table.features
    columns = sheet.features or range(sheet.width - len(sheet.lineages), sheet.width)
    by_name = {table.names[column]: lineage for column, lineage in zip(columns, sheet.lineages, strict=True)}
    return [by_name.get(name, "") for name in table.features]


def _lineage(text: str) -> Lineage:
    """As far down as it is known."""
    taxa = _SEPARATOR.split(_CONFIDENCE.sub("", text).strip(" ;"))
    while taxa and _PREFIX.sub("", taxa[-1]).lower() in _UNKNOWN:
        taxa.pop()
    return tuple(taxa)


def _depths(lineage: Lineage) -> list[int]:
    """Each taxon's place in RANKS: by its prefix, or else by its position."""
    depths = []
    for position, taxon in enumerate(lineage):
        prefix = _PREFIX.match(taxon)
        depths.append(position if prefix is None else _DEPTHS[prefix[1]] if prefix[1] else int(prefix[3]))
    return depths


def _ranks_present(lineages: list[Lineage]) -> list[str]:
    """A lone name with no prefix is no lineage."""
    real = (lineage for lineage in set(lineages) if len(lineage) > 1 or (lineage and _PREFIX.match(lineage[0])))
    depths = {depth for lineage in real for depth in _depths(lineage)}
    return [rank for depth, rank in enumerate(RANKS) if depth in depths]


def _cut(lineage: Lineage, depth: int) -> str:
    """A taxon that is not known so far down stays with the others that stop where it does, as in QIIME 2."""
    taxa = [taxon for taxon, own in zip(lineage, _depths(lineage), strict=True) if own <= depth]
    return ";".join(_lineage(";".join(taxa))) or "Unassigned"


def _summed(values: Features, groups: list[str]) -> tuple[Features, list[str]]:
    """The sum of each group's columns, and the groups' names."""
    from scipy.sparse import csr_array

    places = {group: place for place, group in enumerate(dict.fromkeys(groups))}
    cells = (np.arange(len(groups)), [places[group] for group in groups])
    membership = csr_array((np.ones(len(groups)), cells), shape=(len(groups), len(places)))
    sums: Any = values @ membership
    return sums, list(places)
