"""Every option, declared once. The command line, the Python signatures and the checks all derive from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from mdscli.options.explaining import Explaining
from mdscli.options.fitting import Fitting
from mdscli.options.joining import Joining
from mdscli.options.matrices import Matrices
from mdscli.options.measuring import Measuring
from mdscli.options.permuting import Permuting
from mdscli.options.reading import Reading
from mdscli.options.roles import Roles
from mdscli.options.running import Running

__all__ = [
    "Explaining",
    "Fitting",
    "Joining",
    "Matrices",
    "Measuring",
    "Options",
    "Permuting",
    "Reading",
    "Roles",
    "Running",
]


@dataclass(frozen=True)
class Options:
    """The groups that take an input to a map. A stage is handed only its own."""

    reading: Reading = field(default_factory=Reading)
    roles: Roles = field(default_factory=Roles)
    joining: Joining = field(default_factory=Joining)
    matrices: Matrices = field(default_factory=Matrices)
    measuring: Measuring = field(default_factory=Measuring)
    fitting: Fitting = field(default_factory=Fitting)
    permuting: Permuting = field(default_factory=Permuting)
    explaining: Explaining = field(default_factory=Explaining)
    running: Running = field(default_factory=Running)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Checks the options as the user gave them."""
        groups: dict[str, Any] = {group.name: group.type for group in fields(cls)}
        options = cls(**{name: group.of(given) for name, group in groups.items()})
        # What the other groups mean for the roles of the columns.
        roles = replace(
            options.roles, reserved=options.permuting.columns, text_features=options.measuring.metric == "gower"
        )
        return replace(options, roles=roles)
