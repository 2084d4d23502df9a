"""What a reader is given."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO

from mdscli.io.frames import sheet_from_frame
from mdscli.io.streams import source_name
from mdscli.io.text.chunks import is_skipped
from mdscli.io.text.layout import Expected
from mdscli.memory import machine_memory, require_memory
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options.reading import TEXT_OPTIONS, Reading
from mdscli.options.rules import Path
from mdscli.workers import Workers

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Request:
    path: Path
    reading: Reading
    expected: Expected
    workers: Workers
    log: Log

    @property
    def source(self) -> str:
        return source_name(self.path)

    def announce(self, name: str, takes: Iterable[str] = ()) -> None:
        """Names the format in the summary, and refuses the options on a text's layout, but for those it `takes`."""
        self.reading.forbid([each for each in TEXT_OPTIONS if each not in takes], f"does not apply to {name}")
        self.log.notes.append(name)

    def numbered(self, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Those that are neither blank nor skipped, trimmed, with their numbers."""
        skipped = self.reading.skip_lines
        for line, text in enumerate(lines, 1):
            if (text := text.strip(" \t\r\n")) and not (skipped and is_skipped(line, skipped)):
                yield line, text

    def require_room(self, size: float) -> None:
        """For the size that a header declares, before anything is allocated."""
        advice = "If the file is sound, fit a sample of its rows with --save, and `project` the rest in parts."
        require_memory(size, machine_memory(), f"reading {self.source}", advice)

    def sheet_of_frame(self, frame: "pd.DataFrame") -> Sheet:
        return sheet_from_frame(frame, self.source, self.reading.na, self.expected.has_id)

    def sheet_of_text(self, file: BinaryIO) -> Sheet:
        """For a format that may wrap delimited text."""
        from mdscli.io.sheets import read_stream  # that module imports the readers

        return read_stream(io.TextIOWrapper(file, "utf-8-sig"), self)
