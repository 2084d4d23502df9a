"""What every command does around its work: check the paths, start the job, and report."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mdscli.cli.console import ProgressBar, show_outcome
from mdscli.errors import UsageError
from mdscli.io.outputs import Outputs
from mdscli.io.streams import suffixes
from mdscli.options import Options
from mdscli.options.commands import PLOT

if TYPE_CHECKING:
    from mdscli.api.job import Job

FIGURES = ("png", "svg", "pdf", "html")


@dataclass(frozen=True, eq=False)
class Run:
    job: "Job"
    outputs: Outputs
    bar: ProgressBar

    def write(self, path: str, pieces: Iterable[bytes]) -> None:
        if path == "-" and os.isatty(1):
            self.bar.stop()
        self.outputs.write(path, pieces)


@contextmanager
def running(
    source: str, example: str, given: dict[str, Any], writes: list[str | None], reads: list[str | None]
) -> Iterator[Run]:
    quiet, options = given["quiet"], Options.of(given)
    reads = [source, *reads, *(given.get(option.name) for option in PLOT if option.rule.is_file)]
    if reads.count("-") > 1:
        raise UsageError("only one input can be standard input")
    if source == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError(f"give an input file, or pipe one in. For example: {example}")
    outputs = Outputs(writes, reads)

    import logging

    from mdscli.api.job import started
    from mdscli.model.log import Log

    logging.disable()  # what matters among the libraries' failures comes back as an error
    log = Log()
    with ProgressBar(not quiet) as bar, outputs, started(options, log, bar) as job:
        yield Run(job, outputs, bar)
    if files := [path for path in writes if path not in (None, "-")]:
        log.summary["wrote"] = ", ".join(map(str, files))
    show_outcome({} if quiet else log.summary, log.warnings)


def refuse_terminal(path: str | None, what: str) -> None:
    if path == "-" and os.isatty(1):
        raise UsageError(f"{what} cannot be shown on a terminal; name a file, or pipe it")


def figure_kind(path: str, asked: str | None = None) -> str:
    suffix = suffixes(path)[0][1:]
    if suffix and (suffix not in FIGURES if asked is None else suffix in FIGURES and suffix != asked):
        raise UsageError(
            f"{path} contradicts --to {asked}" if asked else f"{path} must end in .png, .svg, .pdf or .html"
        )
    kind = asked or suffix or "png"
    refuse_terminal(path, "a figure")
    if kind == "html":
        from mdscli.figures.page import require_plotly

        require_plotly()
    return kind
