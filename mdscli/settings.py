"""The readers' options side by side."""

from dataclasses import dataclass
from typing import Self

from mdscli.options import Joining, Matrices, Options, Reading, Roles


@dataclass(frozen=True)
class Settings(Reading, Roles, Joining, Matrices):
    @classmethod
    def merged(cls, options: Options) -> Self:
        groups = (options.reading, options.roles, options.joining, options.matrices)
        values = {name: value for group in groups for name, value in vars(group).items()}
        given = frozenset(name for group in groups for name in group.given)
        values |= {"given": given, "text_features": options.measuring.metric == "gower"}
        return cls(**values)
