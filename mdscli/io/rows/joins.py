"""Ids, labels, metadata and --where, in the order in which every command applies them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from mdscli.errors import UsageError, listed, quoted
from mdscli.io.columns.names import free_name, listed_columns
from mdscli.io.rows.lists import read_ids, with_ids, with_labels
from mdscli.io.rows.metadata import Metadata, joined, read_metadata
from mdscli.io.rows.where import Data, selected
from mdscli.io.streams import source_name
from mdscli.model.datasets import Dataset, Rows
from mdscli.model.log import Log
from mdscli.options import Joining, Roles
from mdscli.options.rules import ColumnName
from mdscli.workers import Workers


@dataclass(frozen=True)
class Joins:
    """The side files. They are read before the input, as they are small and options may name their columns."""

    options: Joining
    encoding: str
    ids: list[str] | None
    metadata: Metadata | None

    @classmethod
    def read(cls, options: Joining, encoding: str, workers: Workers, log: Log, na: tuple[str, ...]) -> Self:
        ids = None if options.ids is None else read_ids(options.ids, encoding)
        metadata = None if options.metadata is None else read_metadata(options, encoding, na, workers, log)
        return cls(options, encoding, ids, metadata)

    def own_roles(self, roles: Roles, header: Sequence[str] | None = None) -> Roles:
        """The roles that the input itself must fill. One that names a column of the metadata is filled later.

        An --id that is in the input's `header` as well stays with the input, since the rows are joined by it.
        """
        if self.options.labels is not None:
            roles.forbid(["label", "no_label"], "contradicts --labels")
        label, id_name = self._in_metadata(roles.label), self._new_ids(roles)
        if self.options.labels is not None or label:
            roles = replace(roles, labelled_elsewhere=True)
        if label:
            roles = replace(roles, label=None, given=roles.given - {"label"}, reserved=(*roles.reserved, label))
        if id_name and id_name.casefold() not in map(str.casefold, header or ()):
            roles = replace(roles, id=None, given=roles.given - {"id"}, reserved=(*roles.reserved, id_name))
        excluded = filter(None, map(self._in_metadata, listed_columns((), roles.exclude)))
        return replace(roles, found_elsewhere=frozenset(map(str.casefold, excluded)))

    @contextmanager
    def adding_its_columns(self) -> Iterator[None]:
        """To an error about the input's columns, since the name that was meant may be one of the metadata's."""
        try:
            yield
        except UsageError as error:
            if self.metadata is None:
                raise
            names = listed(list(self.metadata.columns), 20)
            raise UsageError(f"{error}. In {self.metadata.source}, and never features: {names}") from error

    def applied(self, dataset: Data, roles: Roles, budget: int, log: Log) -> Data:
        return selected(replace(dataset, rows=self.joined_rows(dataset, roles, log)), self.options.where, budget, log)

    def joined_rows(self, dataset: Dataset, roles: Roles, log: Log) -> Rows:
        rows, source = dataset.rows, dataset.sheet.source
        if self.options.ids is not None and self.ids is not None:
            rows = with_ids(rows, source, self.ids, source_name(self.options.ids))
        if self.options.labels is not None:
            rows = with_labels(rows, source, self.options.labels, self.encoding)
        if self.metadata is not None:
            rows = joined(rows, source, self.metadata, log)
        if label := self._in_metadata(roles.label):
            cells = rows.metadata[label].cells if label in rows.metadata else rows.ids
            others = {name: cells for name, cells in rows.carried.items() if name != label}
            rows = replace(rows, carried={label: cells} | others, label=label)
        id_name = self._new_ids(roles)
        return _renamed(rows, id_name) if id_name in rows.metadata else rows

    def _in_metadata(self, wanted: ColumnName | None) -> str | None:
        return None if self.metadata is None else self.metadata.column_named(wanted)

    def _new_ids(self, roles: Roles) -> str | None:
        """The column of the metadata that --id names, unless it is the one that joins them."""
        name = self._in_metadata(roles.id)
        return None if self.metadata is None or name == self.metadata.key else name


def _renamed(rows: Rows, id_name: str) -> Rows:
    """Named by a column of the metadata. The ids that joined them are carried."""
    metadata = dict(rows.metadata)
    ids = metadata.pop(id_name)
    if ids.missing.any():
        raise UsageError(f"--id: the metadata has no {quoted(id_name)} for {quoted(rows.ids[ids.missing.argmax()])}")
    carried = {name: cells for name, cells in rows.carried.items() if name != id_name}
    carried[free_name(rows.id_name, {id_name, *rows.written})] = rows.ids
    label = None if rows.label == id_name else rows.label
    return replace(rows, given_ids=ids.cells, id_name=id_name, carried=carried, label=label, metadata=metadata)
