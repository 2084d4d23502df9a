"""click's view of the declared options, and help that shows them under headings."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from mdscli.options.groups import Option, flag

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
FILE = click.Path(allow_dash=True, readable=False)
COMMON = "Most used"


class _Listed(click.Option):
    def __init__(self, *names: Any, section: str, **details: Any) -> None:
        super().__init__(*names, **details)
        self.section = section


class Command(click.Command):
    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The first line of the docstring, then its examples, then the usage."""
        formatter.write((self.help or "").replace("\n    ", "\n").strip() + "\n\n")
        self.format_usage(ctx, formatter)
        if any(parameter.metavar == "[INPUT]" for parameter in self.params):
            formatter.write("INPUT is standard input when it is left out or -.\n")
        sections: dict[str, list[tuple[str, str]]] = {COMMON: []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "section", "Running"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=24)


def _listed(section: str, *names: str, **details: Any) -> Decorator:
    # Whatever is not given is None, so that a group knows what the user asked for.
    return click.option(*names, cls=_Listed, section=section, default=None, **details)


def _for_click(option: Option) -> Decorator:
    """click passes the text on unread, so that the option's own rule checks it as it does in Python."""
    rule, name = option.rule, flag(option.name)
    details: dict[str, Any] = {"is_flag": True} if rule.is_flag else {"metavar": rule.metavar, "multiple": rule.repeats}
    if rule.is_file:
        details["type"] = FILE
    if rule.choices:
        details["shell_complete"] = lambda ctx, param, start: [each for each in rule.choices if each.startswith(start)]
    if rule.negatable:
        name += f"/--no-{name.removeprefix('--')}"
    section = COMMON if option.common else option.section
    return _listed(section, name, *option.spellings, option.name, help=option.help, **details)


def declared(options: Sequence[Option]) -> Decorator:
    """Adds these options to a command, and --quiet."""
    quiet = _listed("Running", "-q", "--quiet", is_flag=True, help="Show only warnings and errors.")

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed([*map(_for_click, options), quiet]):
            command = decorator(command)
        return command

    return decorate


source = click.argument("source", metavar="[INPUT]", default="-", type=FILE)


def output(text: str) -> Decorator:
    return _listed(COMMON, "-o", "--output", metavar="FILE", help=text, type=FILE)


def output_kind(kinds: Sequence[str], text: str) -> Decorator:
    return _listed("Output", "--to", metavar="FORMAT", help=text, type=click.Choice(kinds, case_sensitive=False))


def file(name: str, text: str, section: str = "Output", metavar: str = "FILE") -> Decorator:
    """A file that only the command line has, since Python returns its results."""
    return _listed(section, name, metavar=metavar, help=text, type=FILE)
