"""The id, the label and the features: what the options leave open is inferred here, and a doubt is an error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, listed, quoted
from mdscli.io.columns.axes import is_own_map
from mdscli.io.columns.bookkeeping import Finding, find_bookkeeping
from mdscli.io.columns.choices import Choices
from mdscli.io.columns.guesses import find_id, find_label, find_numbered_classes, label_of_own_map
from mdscli.io.columns.headers import known_header
from mdscli.io.columns.names import as_typed
from mdscli.io.columns.patterns import hardly_repeats, looks_like_classes
from mdscli.io.columns.vocabulary import Named, named_like_key
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options import Roles

_WARNINGS = {
    Finding.PATTERN: "not measured, as it only numbers the rows or their groups: {names}. {include} measures it",
    Finding.DESIGN: "measured, though it repeats in a fixed pattern: {names}. {exclude} leaves it out",
    Finding.CALENDAR: "measured, though it looks like part of a date: {names}. {exclude} leaves it out",
}


class IdAndLabel(NamedTuple):
    id: int | None
    label: int | None


class Inference:
    """The roles of one sheet's columns. `settled` are its features, if something has said which they are."""

    def __init__(
        self,
        sheet: Sheet,
        names: list[str],
        roles: Roles,
        choices: Choices,
        settled: Sequence[int],
        hidden: Sequence[int],
    ) -> None:
        self.sheet, self.names, self.roles, self.choices = sheet, names, roles, choices
        self.is_settled = len(settled) > 0
        self.header = known_header(sheet.names)
        self.wanted = list(dict.fromkeys([*settled, *choices.included]))
        taken = {*self.wanted, *hidden, choices.id, choices.label}
        self.free = [column for column in range(sheet.width) if column not in taken]
        self.text = text_columns(sheet)
        self.booleans = self._booleans()
        self.unmeasured = choices.unmeasured | self._unmeasured_by_name()
        self.findings = self._bookkeeping()

    def id_and_label(self) -> IdAndLabel:
        id_column, label = self.choices.id, self.choices.label
        if id_column is None and not self.roles.no_id:
            id_column = self._id()
        if label is None and not self.roles.no_label:
            label = self._label([column for column in self.free if column != id_column])
        return IdAndLabel(id_column, label)

    def features(self, named: IdAndLabel, log: Log) -> list[int]:
        unmeasured = self.choices.unmeasured
        wanted = [column for column in self.wanted if column not in unmeasured]
        if self.is_settled:
            return wanted
        columns = self._with_values([column for column in self._measurable() if column not in named], log)
        findings = {column: self.findings[column] for column in columns if column in self.findings}
        if self.roles.no_label and findings.get(self.sheet.width - 1) is Finding.DESIGN:
            del findings[self.sheet.width - 1]  # the user has said that it is a feature
        self._refuse_doubts([column for column in findings if findings[column] is Finding.DOUBTFUL], named)
        self._warn(findings, log)
        carried = {column for column in findings if findings[column] in (Finding.NUMBERING, Finding.PATTERN)}
        return sorted({*columns, *wanted} - carried)

    def _booleans(self) -> set[int]:
        """Several TRUE/FALSE columns are presences or dummies. A lone one is more likely a class."""
        booleans = self.sheet.boolean_columns - self.sheet.column_kinds.keys()
        return set(booleans) if len(booleans) > 1 else set()

    def _unmeasured_by_name(self) -> set[int]:
        names = self.sheet.names
        if names is None:
            return set()
        found = {column for column in self.free if named_like_key(names[column]) or (column == 0 and not names[0])}
        if not self.roles.no_label:  # a second column of classes, or one that --label has passed over
            found |= {
                column
                for column in Named.LABEL.among(names, self.free)
                if looks_like_classes(self.sheet.column(column))
            }
        return found | set(range(self.header.width if self.header else 0))

    def _measurable(self) -> list[int]:
        text = set() if self.roles.text_features else self.text - self.booleans
        return [column for column in self.free if column not in self.unmeasured and column not in text]

    def _bookkeeping(self) -> dict[int, Finding]:
        if self.roles.genes_or_taxa or self.sheet.bare:
            return {}
        findings = find_bookkeeping(self.sheet, [column for column in self._measurable() if column not in self.text])
        if self.roles.no_id and self.sheet.names is None:
            return {}  # the answer to the doubt about column 1
        return findings

    def _id(self) -> int | None:
        if self.sheet.id_column is not None or self.header or is_own_map(self.sheet.names):
            column = self.sheet.id_column or (self.header.id_column if self.header else 0)
            return column if column in self.free else None
        if self.sheet.bare:
            return None
        serials = {column for column, each in self.findings.items() if each in (Finding.NUMBERING, Finding.PATTERN)}
        return find_id(self.sheet, [column for column in self.free if column not in self.booleans], serials)

    def _label(self, free: list[int]) -> int | None:
        sheet = self.sheet
        if is_own_map(sheet.names):
            return label_of_own_map(sheet, free)
        if self.header:
            free = [column for column in free if column >= self.header.width]
        texts = [column for column in free if column in self.text and column not in self.booleans]
        label = find_label(sheet, free, texts, self.choices.excluded)
        if label is not None or sheet.bare or self.roles.genes_or_taxa or self.roles.labelled_elsewhere:
            return label
        measured = [] if self.is_settled else sorted(set(self._measurable()).intersection(free))
        numeric = [
            column for column in free if column not in self.text and self.findings.get(column) is not Finding.NUMBERING
        ]
        return find_numbered_classes(sheet, self.names, numeric, measured)

    def _with_values(self, columns: list[int], log: Log) -> list[int]:
        """Without the columns that are empty throughout."""
        sheet = self.sheet
        numeric = [column for column in columns if column not in self.text and column not in sheet.strays]
        suspects = np.array(numeric, int)[np.isnan(sheet.head(1).dense(numeric)[0])].tolist()
        blank = [column for column in suspects if np.isnan(sheet.column(column)).all()]
        if blank:
            log.warnings.append(
                f"{sheet.source}: no values, so not a feature: {listed([self.names[c] for c in blank])}"
            )
        return sorted(set(columns).difference(blank))

    def _refuse_doubts(self, columns: list[int], named: IdAndLabel) -> None:
        if not columns:
            return
        if self.sheet.names is None:
            subject, measure = "column 1 holds", "--no-id" if named.id is None else "--include 1"
            carry = "--id 1" if named.id is None else self._excluding(columns)
        else:
            titles = listed([quoted(self.names[column]) for column in columns])
            subject = f"the column {titles} holds" if len(columns) == 1 else f"the columns {titles} hold"
            carry, measure = self._excluding(columns), self._including(columns)
            can_be_id = named.id is None and not self.roles.no_id and len(columns) == 1
            if can_be_id and hardly_repeats(self.sheet.column(columns[0])):
                carry = as_typed("--id", self.names, columns)
        raise DataError(
            f"{self.sheet.source}: {subject} whole numbers that may only number the rows or their groups. "
            f"Give {carry} if they do, or {measure} if they are measurements"
        )

    def _warn(self, findings: dict[int, Finding], log: Log) -> None:
        for finding, text in _WARNINGS.items():
            if columns := [column for column in findings if findings[column] is finding]:
                names = listed([quoted(self.names[column]) for column in columns])
                advice = {"include": self._including(columns), "exclude": self._excluding(columns)}
                log.warnings.append(text.format(names=names, **advice))

    def _including(self, columns: list[int]) -> str:
        return as_typed("--include", self.names, columns, self.roles.include)

    def _excluding(self, columns: list[int]) -> str:
        return as_typed("--exclude", self.names, columns, self.roles.exclude)


def text_columns(sheet: Sheet) -> set[int]:
    """Those of words, and those that the file declares to be categories."""
    return {*sheet.text_columns, *(column for column, kind in sheet.column_kinds.items() if kind == "categorical")}
