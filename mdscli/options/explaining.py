"""What the axes mean: columns that are fitted to a finished map."""

from dataclasses import dataclass

from mdscli.options.groups import Group


@dataclass(frozen=True)
class Explaining(Group):
    section = "What the axes mean"
