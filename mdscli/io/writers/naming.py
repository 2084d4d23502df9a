"""An output must not go under a name by which it would be taken for something else."""

from mdscli.errors import UsageError
from mdscli.io.readers import READERS, UNREADABLE
from mdscli.io.streams import suffixes

_FIGURES = (".png", ".svg", ".pdf", ".html")


def refuse_foreign_suffix(path: str, advice: str) -> None:
    suffix = suffixes(path)[0]
    if suffix in READERS or suffix in UNREADABLE:
        hint = "; `embed --plot` draws a figure" if suffix in _FIGURES else ""
        raise UsageError(f"this output cannot be written as {suffix}, so {path} would be misnamed. {advice}{hint}")
