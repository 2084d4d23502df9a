"""Installed fonts that have the user's characters."""

import re
from collections.abc import Iterator
from contextlib import suppress

from matplotlib import font_manager

from mdscli.model.log import Log

BASE = "DejaVu Sans"  # ships with matplotlib
_PREFERRED = re.compile("NotoSansCJK-Regular|SourceHanSans|PingFang|msyh|wqy|NotoSans.*Regular", re.I)


def _lacking(path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {character for character in characters if not font.get_char_index(ord(character))}


def _installed() -> Iterator[str]:
    """Looked up afresh, since matplotlib's own list misses fonts that were installed after its first run."""
    paths = sorted(font_manager.findSystemFonts())
    yield from sorted(paths, key=lambda path: ("CJK-Regular" not in path, not _PREFERRED.search(path), "Serif" in path))


def families_for(text: str, log: Log) -> list[str]:
    """The base font, then one more for each script that it lacks."""
    families = [BASE]
    wanted = {character for character in set(text) if character.isprintable() and not character.isascii()}
    wanted = wanted and _lacking(font_manager.findfont(BASE), wanted)
    for path in _installed() if wanted else ():
        with suppress(OSError, RuntimeError, NotImplementedError):  # unreadable, or a bitmap font
            if (rest := _lacking(path, wanted)) != wanted and "LastResort" not in path:
                font_manager.fontManager.addfont(path)
                faces = [face.name for face in font_manager.fontManager.ttflist if face.fname == path]
                families.append(next((name for name in faces if name.endswith(" SC")), faces[0]))
                wanted = rest
        if not wanted:
            break
    if wanted:
        log.warnings.append(
            f"no installed font has {''.join(sorted(wanted)[:8])}, so the figure shows boxes. For Chinese, Japanese "
            "and Korean install Noto Sans CJK (Debian and Ubuntu: apt install fonts-noto-cjk)"
        )
    return families
