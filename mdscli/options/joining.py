"""What other files say about the rows, and which rows to keep."""

from dataclasses import dataclass
from typing import Any

from mdscli.options.groups import Group, option
from mdscli.options.rules import FILE, TABLE, Path


@dataclass(frozen=True)
class Joining(Group):
    section = "Rows and metadata"

    metadata: Any = option(None, TABLE, "More columns, joined by id.", common=True)
    ids: Path | None = option(None, FILE, "Names for a file that has none, one a line.")
