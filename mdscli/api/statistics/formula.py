"""The text of --terms: column names joined by +, : and *. It is matched against the columns, and never evaluated."""

import re
from collections.abc import Iterator
from itertools import combinations

from mdscli.api.statistics.terms import column_if_any
from mdscli.errors import UsageError, quoted
from mdscli.model.column import Column
from mdscli.model.datasets import Dataset

_TOKEN = re.compile(r"`[^`]*`|[+:*]|[^+:*`]+|`")
_SIGNS = ("+", ":", "*")
_OTHER_SIGNS = re.compile(r"[()~/^|,]")  # as R's formulas and lists of columns have
_MOST_PIECES = 6  # that one name without backticks may be cut into by signs
_MOST_CROSSED = 6  # a * b * ... has 2ⁿ − 1 terms
_BACKTICKS = "Put each name between backticks, as in '`C:N` + site'"


class Formula:
    """A name may itself hold a sign, as C:N and Ca2+ do, so only the dataset can tell where the names end."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._pieces, self._signs = [""], list[str]()  # a sign stands between each two pieces
        for token in _TOKEN.findall(text):
            if token in _SIGNS:
                self._signs.append(token)
                self._pieces.append("")
            else:
                self._pieces[-1] += token

    @property
    def possible_names(self) -> tuple[str, ...]:
        """Every name that the text could hold."""
        starts = range(len(self._pieces))
        return tuple(dict.fromkeys(name for start in starts for _, name in self._names_from(start)))

    def terms(self, dataset: Dataset) -> list[tuple[Column, ...]]:
        """In R's order: single columns as written, then interactions of two, and so on."""
        terms: dict[frozenset[str], tuple[Column, ...]] = {}
        crossed: list[list[Column]] = [[]]  # a:b * c is [[a, b], [c]]
        for column, sign in self._columns(dataset):
            crossed[-1].append(column)
            if sign == "*":
                crossed.append([])
            elif sign == "+":
                for term in _expanded(crossed):
                    terms.setdefault(frozenset(each.name for each in term), term)
                crossed = [[]]
        return sorted(terms.values(), key=len)

    def _names_from(self, start: int) -> Iterator[tuple[int, str]]:
        """The names that could begin with this piece, longest first, each with its last piece."""
        for last in reversed(range(start, min(start + _MOST_PIECES, len(self._pieces)))):
            rest = "".join(self._signs[place] + self._pieces[place + 1] for place in range(start, last))
            if name := _unquoted(self._pieces[start] + rest):
                yield last, name

    def _columns(self, dataset: Dataset) -> list[tuple[Column, str]]:
        """Each column, with the sign that follows it. The last is followed by +."""
        columns = {name: column_if_any(dataset, name) for name in self.possible_names}
        existing = {name: column for name, column in columns.items() if column is not None}
        found, start = [], 0
        while start < len(self._pieces):
            last, name = next(((last, name) for last, name in self._names_from(start) if name in existing), (start, ""))
            name = name or _unquoted(self._pieces[start])
            if not name:
                raise UsageError(f"--terms {quoted(self.text)} needs a column on each side of every +, : and *")
            if name not in existing and _OTHER_SIGNS.search(name):
                raise UsageError(f"--terms takes only columns joined by +, : and *, and no column is {quoted(name)}")
            found.append((dataset.column(name, "--terms"), [*self._signs, "+"][last]))
            start = last + 1
        used = {column.name for column, _ in found}
        if other := next((column.name for column in existing.values() if column.name not in used), None):
            raise UsageError(
                f"--terms {quoted(self.text)} may or may not mean the column {quoted(other)}. {_BACKTICKS}"
            )
        return found


def _unquoted(piece: str) -> str:
    name = piece.strip()
    return name[1:-1] if re.fullmatch("`[^`]*`", name) else name


def _expanded(crossed: list[list[Column]]) -> Iterator[tuple[Column, ...]]:
    """a * b is a + b + a:b."""
    if len(crossed) > _MOST_CROSSED:
        raise UsageError(f"--terms can cross up to {_MOST_CROSSED} columns with *")
    for size in range(1, len(crossed) + 1):
        for parts in combinations(crossed, size):
            yield tuple({column.name: column for part in parts for column in part}.values())
