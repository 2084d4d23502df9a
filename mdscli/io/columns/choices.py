"""What the options say about a sheet's columns."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from mdscli.errors import UsageError, quoted
from mdscli.io.columns.names import find_columns, listed_columns
from mdscli.model.sheet import Sheet
from mdscli.options import Roles
from mdscli.options.rules import ColumnNames


@dataclass(frozen=True)
class Choices:
    """The options, with every column known by its position in the sheet."""

    id: int | None
    label: int | None
    features: list[int]  # empty if they are to be inferred
    included: list[int]
    excluded: list[int]
    reserved: set[int]

    @classmethod
    def of(cls, sheet: Sheet, names: list[str], roles: Roles) -> Self:
        reserved: set[int] = set()
        for name in roles.reserved:
            with suppress(UsageError):  # it may be a column of the metadata
                reserved.update(_columns(sheet, names, [name], ""))
        choices = cls(
            given_column(sheet, names, roles, "id"),
            given_column(sheet, names, roles, "label"),
            _columns(sheet, names, roles.features, "--features"),
            _columns(sheet, names, _still_open(names, roles.include, roles), "--include"),
            _columns(sheet, names, _still_open(names, roles.exclude, roles), "--exclude"),
            reserved,
        )
        if clashes := sorted(choices.unmeasured.intersection(choices.included)):
            raise UsageError(f"--include: another option keeps {quoted(names[clashes[0]])} out of the features")
        return choices

    @property
    def unmeasured(self) -> set[int]:
        return {*self.excluded, *self.reserved, *(column for column in (self.id, self.label) if column is not None)}


def given_column(sheet: Sheet, names: list[str], roles: Roles, role: str) -> int | None:
    """The column that --id or --label names."""
    wanted = getattr(roles, role)
    # Without a header, "id" and "label" name whichever columns are inferred for those roles.
    if wanted is None or (sheet.names is None and wanted == role):
        return None
    first, *others = find_columns(names, [wanted], f"--{role}", sheet.has_index)
    if others:
        raise UsageError(f"--{role} takes one column, not the range {wanted}")
    return first


def _still_open(names: list[str], wanted: ColumnNames, roles: Roles) -> ColumnNames:
    """Without what names only a column of the metadata, or of the file as it lay before --transpose."""
    done = roles.found_elsewhere and roles.found_elsewhere - {name.casefold() for name in names}
    return [part for part in listed_columns(names, wanted) if str(part).casefold() not in done]


def _columns(sheet: Sheet, names: list[str], wanted: ColumnNames, option: str) -> list[int]:
    """The name of a column of vectors stands for all of its numbers."""
    vectors = {name.casefold(): columns for name, columns in sheet.vectors.items()}
    parts = listed_columns(names, wanted)
    spread = [column for part in parts for column in vectors.get(str(part).casefold(), ())]
    others = [part for part in parts if str(part).casefold() not in vectors]
    return list(dict.fromkeys([*spread, *find_columns(names, others, option, sheet.has_index)]))
