"""Options that several commands share, and help that shows them under headings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from mdscli.settings import ALIASES, CHOICES

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
FILE = click.Path(allow_dash=True, readable=False)


class Option(click.Option):
    def __init__(self, *names: Any, section: str, **details: Any) -> None:
        super().__init__(*names, **details)
        self.section = section


class Command(click.Command):
    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The first line of the docstring, then its examples, then the usage."""
        formatter.write((self.help or "").replace("\n    ", "\n").strip() + "\n\n")
        self.format_usage(ctx, formatter)
        formatter.write("INPUT is standard input when it is left out or -.\n")
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "section", "Running"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=24)


def option(section: str, names: str, metavar: str | None, text: str, **details: Any) -> Decorator:
    """Without a metavar it is a flag. Anything not given is None, so that settings know what was asked for."""
    name = names.split()[-1].removeprefix("--")
    if name in CHOICES:
        details["type"] = click.Choice([*CHOICES[name], *ALIASES.get(name, ())], case_sensitive=False)
    details |= {"is_flag": True} if metavar is None else {"metavar": metavar}
    return click.option(*names.split(), cls=Option, section=section, help=text, default=None, **details)


def combined(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


source = click.argument("source", metavar="[INPUT]", default="-", type=FILE)


def output(text: str) -> Decorator:
    return option("Output", "-o --output", "FILE", text, type=FILE)


def output_kind(kinds: tuple[str, ...], text: str) -> Decorator:
    return option("Output", "--to", "FORMAT", text, type=click.Choice(kinds, case_sensitive=False))


roles = combined(
    option("Columns", "--id", "COL", "The column that names the rows. COL is a name, or a position from 1."),
    option("Columns", "--no-id", None, "Number the rows instead."),
    option("Columns", "--label", "COL", "The column of groups, which colours a figure."),
    option("Columns", "--no-label", None, "Take no column as the label."),
    option("Columns", "--missing", "RULE", "For rows with missing values: drop (default), error or mean."),
)
features = combined(
    option("Columns", "--features", "COLS", "The columns to measure by, such as 2-5,mass. Default: all numeric."),
    option("Columns", "--exclude", "COLS", "Columns to carry along but not measure by."),
)
_reading = partial(option, "Reading (inferred unless given)")
reading = combined(
    _reading("--sep", "CHAR", "The separator: a character, tab or space."),
    _reading("--decimal", "CHAR", "The decimal mark: . or ,"),
    _reading("--thousands", "CHAR", "The thousands mark."),
    _reading("--header/--no-header", None, "Whether the first row names the columns."),
    _reading("--encoding", "NAME", "The text encoding. Default: utf-8."),
    _reading("--sheet", "NAME", "A workbook's sheet, by name or position. Default: the first."),
    _reading("--skip-lines", "LINES", "Lines to leave out, such as 2,153-"),
    _reading("--transpose/--no-transpose", None, "Whether the samples are in columns."),
)
measuring = combined(
    option(
        "Distances",
        "--metric",
        "NAME",
        f"{', '.join(CHOICES['metric'])}. Default: euclidean. bray is short for braycurtis.",
    ),
    option("Distances", "--minkowski-p", "P", "The power for minkowski. Default: 2.", type=float),
    option(
        "Distances",
        "--transform",
        "NAME",
        f"{', '.join(CHOICES['transform'])}. Repeat it to apply several, in order.",
        multiple=True,
    ),
    option("Distances", "--pseudocount", "X", "Added to every value before clr.", type=float),
    option("Matrix input", "--from from_", "KIND", "What the input is: table, matrix or pairs. Default: inferred."),
    option("Matrix input", "--ids", "FILE", "Names for a file that has none, one a line.", type=FILE),
    option("Matrix input", "--symmetrize", None, "Average the two halves, however they differ."),
    option("Matrix input", "--similarity", "HOW", "Turn similarities into distances: linear, sqrt or none."),
)
fitting = combined(
    option("Fitting", "-k --dimensions k", "N", "The number of axes. Default: 2.", type=int),
    option("Fitting", "--method", "NAME", "classical (pcoa; default), stress (metric, smacof) or nonmetric (nmds)."),
    option("Fitting", "--correction", "NAME", "For classical, remove negative eigenvalues: lingoes or cailliez."),
    option(
        "Fitting", "--ties", "RULE", "For nonmetric: primary (default) lets tied distances differ; secondary does not."
    ),
    option(
        "Fitting",
        "--starts",
        "N",
        "For stress and nonmetric. Default: 20 up to 200 rows, falling to 1 above 1,000.",
        type=int,
    ),
    option("Fitting", "--max-iter", "N", "Iterations for each start. Default: 2000.", type=int),
    option("Fitting", "--landmarks", "N", "Approximate: fit N rows, then place the rest.", type=int),
    option("Fitting", "--align", "FILE", "Turn and shift the map onto earlier coordinates, matched by id.", type=FILE),
)
running = combined(
    option("Running", "--seed", "N", "Moves the random choices. Default: 0.", type=int),
    option("Running", "--memory", "SIZE", "A budget for distances, such as 500M or 8G. Default: 70% of what there is."),
    option("Running", "--threads", "N", "Default: every core that may be used.", type=int),
    option("Running", "--scheduler", "ADDRESS", "Compute the distances on this Dask cluster."),
    option("Running", "-q --quiet", None, "Show only warnings and errors."),
)
