"""What a run has to tell the user."""

from dataclasses import dataclass, field


@dataclass
class Log:
    """What the stages inferred and what they warn of, for the caller to show."""

    notes: list[str] = field(default_factory=list)  # on how the input was read
    summary: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
