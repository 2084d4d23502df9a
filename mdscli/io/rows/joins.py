"""Ids, labels, metadata and --where, in the order in which every command applies them."""

from dataclasses import dataclass, replace
from typing import Self, TypeVar

from mdscli.errors import UsageError, quoted
from mdscli.io.columns.names import free_name
from mdscli.io.rows.lists import read_ids, with_ids, with_labels
from mdscli.io.rows.metadata import Metadata, joined, read_metadata
from mdscli.io.rows.where import Data, selected
from mdscli.io.streams import source_name
from mdscli.model.datasets import Dataset, Rows
from mdscli.model.log import Log
from mdscli.options import Joining, Roles
from mdscli.options.rules import ColumnName
from mdscli.workers import Workers

SomeRoles = TypeVar("SomeRoles", bound=Roles)


@dataclass(frozen=True)
class Joins:
    """The side files. They are read before the input, as they are small and options may name their columns."""

    options: Joining
    encoding: str
    ids: list[str] | None
    metadata: Metadata | None

    @classmethod
    def read(cls, options: Joining, encoding: str, workers: Workers, log: Log) -> Self:
        ids = None if options.ids is None else read_ids(options.ids, encoding)
        metadata = None if options.metadata is None else read_metadata(options, encoding, workers, log)
        return cls(options, encoding, ids, metadata)

    def own_roles(self, roles: SomeRoles) -> SomeRoles:
        """The roles that the input itself must fill. One that names a column of the metadata is filled later."""
        if self.options.labels is not None:
            roles.forbid(["label", "no_label"], "contradicts --labels")
        if self.options.labels is not None or self._in_metadata(roles.label):
            roles = replace(roles, labelled_elsewhere=True)
        for role in ("id", "label"):
            if name := self._in_metadata(getattr(roles, role)):
                roles = replace(roles, given=roles.given - {role}, reserved=(*roles.reserved, name), **{role: None})  # type: ignore[arg-type]
        return roles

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
        label, id_name = self._in_metadata(roles.label), self._in_metadata(roles.id)
        if label in rows.metadata:
            others = {name: cells for name, cells in rows.carried.items() if name != label}
            rows = replace(rows, carried={label: rows.metadata[label].cells} | others, label=label)
        if id_name in rows.metadata:
            rows = _renamed(rows, id_name)
        return rows

    def _in_metadata(self, wanted: ColumnName | None) -> str | None:
        """The metadata's spelling of this name, if it has such a column besides its ids."""
        return None if self.metadata is None or not isinstance(wanted, str) else self.metadata.column_named(wanted)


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
