"""How an option is declared: as a field of a group, with its default, its help and its rule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

from mdscli.errors import UsageError
from mdscli.options.rules import Rule


def flag(name: str) -> str:
    """The command line's spelling of a Python keyword."""
    return "-k" if name == "k" else "--" + name.strip("_").replace("_", "-")


@dataclass(frozen=True)
class Option:
    name: str
    section: str  # its heading in --help
    default: Any
    rule: Rule
    text: str
    spellings: tuple[str, ...] = ()  # further flags for it
    common: bool = False  # --help lists it first

    @property
    def help(self) -> str:
        text = self.text.replace("{choices}", ", ".join(self.rule.choices))
        return f"{text} Default: {self.default}." if self.default and not self.rule.is_flag else text

    def checked(self, value: Any) -> Any:
        if not self.rule.repeats:
            return self._parsed(value)
        return tuple(map(self._parsed, value if isinstance(value, list | tuple) else [value]))

    def _parsed(self, value: Any) -> Any:
        try:
            return self.rule.parse(value)
        except (ValueError, LookupError, TypeError, OverflowError):
            raise UsageError(f"{flag(self.name)} takes {self.rule.expected}, not {value!r:.80}") from None

    def is_given(self, value: Any) -> bool:
        """None, no repeats, and a flag left as it is all mean that the user has not chosen."""
        if value is None or (isinstance(value, tuple | list) and not value):
            return False
        return not (isinstance(value, bool) and value is self.default)


def option(default: Any, rule: Rule, text: str, *, spellings: tuple[str, ...] = (), common: bool = False) -> Any:
    """Declares a field of a `Group` as an option. In `text`, {choices} stands for the rule's choices."""
    details = {"rule": rule, "text": text, "spellings": spellings, "common": common}
    return field(default=default, metadata={"option": details})


@dataclass(frozen=True)
class Group:
    """Options that one stage needs. Rules that span several of them go in `__post_init__`."""

    section: ClassVar[str]
    given: frozenset[str] = frozenset()  # the options that the user chose, even if at their default

    @classmethod
    def options(cls, *only: str) -> list[Option]:
        """The declarations: all of them, or those named."""
        return [
            Option(each.name, cls.section, each.default, **each.metadata["option"])
            for each in fields(cls)
            if "option" in each.metadata and (not only or each.name in only)
        ]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Picks this group's options out of all that the user gave, and checks them."""
        values = {
            each.name: each.checked(given[each.name]) for each in cls.options() if each.is_given(given.get(each.name))
        }
        return cls(frozenset(values), **values)

    def forbid(self, names: Iterable[str], reason: str) -> None:
        """An option that cannot apply is an error, never ignored."""
        for name in names:
            if name in self.given:
                raise UsageError(f"{flag(name)} {reason}")

    def forbid_all(self, reason: str, but: Iterable[str] = ()) -> None:
        self.forbid(sorted(self.given.difference(but)), reason)
