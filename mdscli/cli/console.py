"""Standard error: the summary, warnings, errors and progress. rich is loaded only for a terminal."""

import sys
import time
from functools import cached_property
from typing import TYPE_CHECKING, Self

from mdscli.errors import one_line

if TYPE_CHECKING:
    from rich.progress import Progress

_SHOW_PROGRESS_AFTER = 0.4  # seconds


def say(head: str, text: str, style: str) -> None:
    """One line, in which the user's text can neither be markup nor steer the terminal."""
    text = one_line(text)
    if not sys.stderr.isatty():
        print(head, text, file=sys.stderr)
        return
    from rich.console import Console
    from rich.text import Text

    Console(stderr=True).print(Text.assemble((head, style), " ", text), soft_wrap=True)


def show_error(text: str) -> None:
    say("error:", text, "bold red")


def show_outcome(summary: dict[str, str], warnings: list[str]) -> None:
    width = max(map(len, [*summary, "warning:"]))
    for name in sorted(summary, key=lambda name: name != "input"):  # the others keep their order
        say(name.rjust(width), summary[name], "cyan")
    for text in dict.fromkeys(warnings):
        say("warning:", text, "bold yellow")


class ProgressBar:
    """Appears once the work has taken a moment, and leaves nothing behind."""

    def __init__(self, wanted: bool) -> None:
        self._from = time.monotonic() + _SHOW_PROGRESS_AFTER if wanted and sys.stderr.isatty() else None
        self._title = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._from = None
        if bar := vars(self).pop("_bar", None):
            bar.stop()

    @cached_property
    def _bar(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

        columns = (
            "{task.description}",
            BarColumn(),
            TaskProgressColumn("{task.percentage:.0f}%", "{task.completed:,}"),
            TimeElapsedColumn(),
        )
        bar = Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
        )
        bar.start()
        return bar

    def __call__(self, title: str, done: float, total: float | None) -> None:
        if self._from is None or time.monotonic() < self._from:
            return
        if title != self._title:
            self._title = title
            for task in self._bar.task_ids:
                self._bar.remove_task(task)
            self._bar.add_task(title, total=total)
        self._bar.update(self._bar.task_ids[0], completed=done)
