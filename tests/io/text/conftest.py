import pytest
from support import write

from mdscli.io.sheets import read_sheet
from mdscli.io.text import chunks
from mdscli.io.text.layout import Expected
from mdscli.model.log import Log
from mdscli.options.reading import Reading
from mdscli.workers import Workers


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def sheet_of(log):
    """Reads a text, in which " / " stands for a newline, or any Python object."""

    def read(data, only_text=False, **options):
        if isinstance(data, str):
            data = write("t.txt", data.replace(" / ", "\n") + "\n")
        expected = Expected(lambda names, width: set(range(width)) if only_text else set(), only_text=only_text)
        with Workers(2) as workers:
            return read_sheet(data, Reading(**options), expected, workers, log)

    return read


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_SIZE", 400)
