"""Names as PHYLIP's own programs read them: in the first ten bytes of a line."""

import re
from collections import Counter

from mdscli.errors import counted, listed
from mdscli.io.readers.phylip import NAME_WIDTH
from mdscli.io.text.cells import shielded
from mdscli.model.log import Log

_FORBIDDEN = re.compile(r"[():;,\[\]]")  # they have a meaning in the trees that PHYLIP writes


def on_one_line(name: str) -> str:
    return " ".join(name.split())


def strict_names(ids: list[str], log: Log) -> list[bytes]:
    """Padded to the width. Those that would be confused end in ~ and their row's number."""
    names = [_cut(shielded(_FORBIDDEN.sub("_", on_one_line(name))), NAME_WIDTH) for name in ids]
    # Numbered names differ from each other, but one might equal a name that was not yet numbered.
    while confused := [row for row, is_confused in enumerate(_confused(names)) if is_confused]:
        for row in confused:
            number = f"~{row + 1}"
            names[row] = _cut(names[row].removesuffix(number), NAME_WIDTH - len(number)) + number
    if changes := [f"{old} → {new}" for old, new in zip(ids, names, strict=True) if new != shielded(old)]:
        numbered = "; a number after ~ is the row's" if any("~" in name for name in names) else ""
        log.warnings.append(
            f"changed {counted(len(changes), 'name')} to suit PHYLIP, which takes {NAME_WIDTH} characters and no "
            f"punctuation: {listed(changes, 20)}{numbered}. --to relaxed-phylip keeps names whole"
        )
    return [name.encode().ljust(NAME_WIDTH) for name in names]


def _cut(name: str, size: int) -> str:
    """To that many bytes, and not within a character."""
    return name.encode()[:size].decode(errors="ignore").rstrip()


def _confused(names: list[str]) -> list[bool]:
    """PHYLIP writes a blank as an underscore."""
    keys = [name.replace(" ", "_") for name in names]
    counts = Counter(keys)
    return [not key or counts[key] > 1 for key in keys]
