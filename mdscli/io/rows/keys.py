"""Which row of the metadata each id means."""

import re
from collections.abc import Callable
from itertools import product

import numpy as np

from mdscli.model.arrays import Ints
from mdscli.model.column import text_keys
from mdscli.model.datasets import Rows

# The last suffix of a file's name, with any compression after it.
_SUFFIX = re.compile(r"(?<=.)\.[A-Za-z]\w{0,7}(\.(gz|bz2|xz|zst))?$")
_WHOLE_NUMBER = re.compile(r"0*(\d+)(\.0+)?")


def as_number(name: str) -> str:
    """A spreadsheet turns 007 into 7, and pandas 7 into 7.0."""
    number = _WHOLE_NUMBER.fullmatch(name)
    return number[1] if number else name


def _without_suffix(path: str) -> str:
    """asm/E1.2.fasta.gz gives E1.2."""
    return _SUFFIX.sub("", re.split(r"[/\\]", path)[-1])


def _without_suffixes(path: str) -> str:
    """bam/E1.sorted.bam gives E1."""
    return re.split(r"\.(?=[A-Za-z])", _without_suffix(path))[0]


# How tools respell ids, with what the summary says of a match that needs it.
_RESPELLINGS: dict[Callable[[str], str], str] = {
    _without_suffix: ", without folders and suffixes",
    _without_suffixes: ", without folders and suffixes",
    as_number: ", as numbers",
}


def match_ids(ids: list[str], keys: list[str], source: str) -> tuple[Ints, str]:
    """The row of `keys` for each id, or -1; and a remark on how they were matched.

    Another spelling counts only if it matches every id with one row. It is tried if none matches as written, or if
    those that do not are numbers: 10 matches where 09 does not.
    """
    ids, keys = text_keys(ids), text_keys(keys)
    wanted = set(ids)
    used = [row for row, key in enumerate(keys) if key and key in wanted]  # the others may repeat
    matches = np.append(used, -1).astype(int)[Rows(len(used), [keys[row] for row in used]).find(ids, source)]
    absent = [ids[row] for row in np.flatnonzero(matches < 0)]
    if not absent or (len(absent) < len(ids) and not all(map(_WHOLE_NUMBER.fullmatch, absent))):
        return matches, ""
    for respell, remark in _RESPELLINGS.items():
        for new_ids, new_keys in product((ids, list(map(respell, ids))), (keys, list(map(respell, keys)))):
            found = _one_to_one(new_ids, new_keys)
            if found is not None:
                return found, remark
    return matches, ""


def _one_to_one(ids: list[str], keys: list[str]) -> Ints | None:
    wanted = set(ids)
    used = [(key, row) for row, key in enumerate(keys) if key and key in wanted]
    rows = dict(used)
    return np.array([rows[each] for each in ids]) if len(ids) == len(rows) == len(used) else None
