"""Text must not go under a name by which it would be taken for something else."""

from mdscli.errors import UsageError
from mdscli.io.readers import READERS
from mdscli.io.streams import suffixes

_FIGURES = (".png", ".svg", ".pdf", ".html")


def require_text_name(path: str, advice: str) -> None:
    suffix = suffixes(path)[0]
    if suffix in READERS or suffix in _FIGURES:
        hint = "; `embed --plot` draws a figure" if suffix in _FIGURES else ""
        raise UsageError(f"this output is text, so {path} would be misnamed. {advice}{hint}")
