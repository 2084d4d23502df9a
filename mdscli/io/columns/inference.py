"""The id, the label and the features, as far as the options leave them open."""

from typing import NamedTuple

import numpy as np

from mdscli.errors import listed
from mdscli.io.columns.axes import is_own_map
from mdscli.io.columns.bookkeeping import Finding, find_bookkeeping
from mdscli.io.columns.choices import Choices
from mdscli.io.columns.doubts import refuse_doubts, warn_of_findings
from mdscli.io.columns.guesses import find_id, find_label, find_numbered_classes, label_of_own_map
from mdscli.io.columns.headers import known_header
from mdscli.io.columns.patterns import looks_like_classes
from mdscli.io.columns.settled import Settled
from mdscli.io.columns.vocabulary import Named, named_like_key
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options import Roles


class IdAndLabel(NamedTuple):
    id: int | None
    label: int | None


class Inference:
    """The roles of one sheet's columns. Options decide first, then the format or header, then names and values."""

    def __init__(self, sheet: Sheet, names: list[str], roles: Roles, choices: Choices, settled: Settled) -> None:
        self.sheet, self.names, self.roles, self.choices = sheet, names, roles, choices
        self.header = known_header(sheet.names)
        self.is_settled = len(settled.features) > 0
        # The features that need no inferring, and the columns that have no role yet.
        self.wanted = list(dict.fromkeys([*settled.features, *choices.included]))
        taken = {*self.wanted, *settled.hidden, choices.id, choices.label}
        self.free = [column for column in range(sheet.width) if column not in taken]
        # Several TRUE/FALSE columns are presences or dummies. A lone one is more likely a class.
        booleans = sheet.boolean_columns.difference(sheet.column_kinds)
        self.booleans = booleans if len(booleans) > 1 else frozenset()
        self.text = text_columns(sheet) - self.booleans
        self.measurable = self._measurable()
        self.findings = self._bookkeeping()
        self.numbering = {column for column, finding in self.findings.items() if finding.is_carried}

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
        columns = self._with_values([column for column in self.measurable if column not in named], log)
        findings = {column: self.findings[column] for column in columns if column in self.findings}
        refuse_doubts(self.sheet, self.names, findings, self.roles, has_id=named.id is not None)
        warn_of_findings(self.names, findings, self.roles, log)
        return sorted({*columns, *wanted} - self.numbering)

    def _measurable(self) -> list[int]:
        """The free columns that neither an option, their kind nor their name keeps out of the features."""
        sheet, names, free = self.sheet, self.sheet.names, self.free
        out = self.choices.unmeasured | (set() if self.roles.text_features else self.text)
        if names is not None:
            out.update(range(self.header.width if self.header else 0))
            out.update(column for column in free if named_like_key(names[column]))
            if sheet.has_index or not names[0]:
                out.add(0)
            if self.roles.genes_or_taxa:
                out.update(Named.UNASSIGNED.among(names, free))
            if not self.roles.no_label:  # a second column of classes, or one that --label has passed over
                labels = Named.LABEL.among(names, free)
                out.update(column for column in labels if looks_like_classes(sheet.column(column)))
        return [column for column in free if column not in out]

    def _bookkeeping(self) -> dict[int, Finding]:
        is_answered = self.roles.no_id and self.sheet.names is None  # the only doubt there is about column 1
        if is_answered or self.roles.genes_or_taxa or self.sheet.bare:
            return {}
        not_numbers = self.text | self.booleans
        findings = find_bookkeeping(self.sheet, [column for column in self.measurable if column not in not_numbers])
        last = self.sheet.width - 1
        if self.roles.no_label and findings.get(last) in (Finding.PATTERN, Finding.DESIGN):
            del findings[last]  # --no-label is the answer that the last column is a feature
        return findings

    def _id(self) -> int | None:
        sheet = self.sheet
        if sheet.id_column is not None:
            column = sheet.id_column
        elif is_own_map(sheet.names) or (sheet.has_index and sheet.names and sheet.names[0]):
            column = 0
        elif self.header:
            column = self.header.id_column
        elif sheet.bare:
            return None
        else:
            return find_id(sheet, [column for column in self.free if column not in self.booleans], self.numbering)
        return column if column in self.free else None

    def _label(self, free: list[int]) -> int | None:
        sheet, roles = self.sheet, self.roles
        if is_own_map(sheet.names):
            return label_of_own_map(sheet, free)
        if self.header:
            free = [column for column in free if column >= self.header.width]
        label = find_label(sheet, free, [column for column in free if column in self.text], self.choices.excluded)
        if label is not None or sheet.bare or roles.genes_or_taxa or roles.labelled_elsewhere:
            return label
        not_classes = self.text | self.booleans
        not_classes.update(column for column, finding in self.findings.items() if finding is Finding.NUMBERING)
        measured = [] if self.is_settled else sorted(set(self.measurable).intersection(free))
        return find_numbered_classes(sheet, self.names, [each for each in free if each not in not_classes], measured)

    def _with_values(self, columns: list[int], log: Log) -> list[int]:
        """Without the columns that are empty throughout."""
        sheet = self.sheet
        numeric = [column for column in columns if column not in self.text and column not in sheet.strays]
        suspects = np.array(numeric, int)[np.isnan(sheet.head(1).dense(numeric)[0])].tolist()
        if empty := [column for column in suspects if np.isnan(sheet.column(column)).all()]:
            titles = listed([self.names[column] for column in empty])
            log.warnings.append(f"{sheet.source}: no values, so not a feature: {titles}")
        return sorted(set(columns).difference(empty))


def text_columns(sheet: Sheet) -> set[int]:
    """Those of words, and those that the file declares to be categories."""
    return {*sheet.text_columns, *(column for column, kind in sheet.column_kinds.items() if kind == "categorical")}
