"""What stands below a table and is not part of it: prose, and totals."""

import re

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.io.columns.names import named_like_total
from mdscli.io.text.layout import Layout, skipped_text
from mdscli.io.text.records import BLANKS, Chunk, Record, count_byte, split_line
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet

_SENTENCE = re.compile(r"[#*(©].*|.*:(\s.*)?|(\S+\s+){3}.*")
_AVERAGE = re.compile(r"(mean|average|avg|all|平均值?):?", re.I)


def without_prose(chunk: Chunk, layout: Layout, log: Log) -> Chunk:
    """The last chunk, up to the end of its last row."""
    data = chunk.data
    line, end = chunk.line + count_byte(data, b"\n"), len(data)
    loose: list[tuple[Record, int]] = []  # what might be prose, with its offset, from the bottom up
    while end and len(loose) < 200:
        start, line = data.rfind(b"\n", 0, end - 1) + 1, line - 1
        text = data[start:end].decode()
        if text.strip(f' \t\n"{layout.sep}'):
            if layout.exact or text.count('"') % 2 or not _may_be_prose(cells := split_line(text, layout.sep), layout):
                break
            loose.append((Record(line, cells), start))
        end = start
    while loose and not _is_prose(loose[-1][0], loose[-1][0].line > line + 1, layout):
        record, start = loose.pop()  # a row whose values are all missing
        line, end = record.line, data.index(b"\n", start) + 1
    if loose:
        log.warnings.append(skipped_text([record for record, _ in reversed(loose)], layout.source, "below"))
    return chunk._replace(data=data[:end])


def _may_be_prose(cells: list[str], layout: Layout) -> bool:
    values = layout.notation.numbers(cells)
    words, numbers = np.isinf(values), np.isfinite(values)
    if layout.sep == BLANKS:
        return bool(words.sum() > (max(numbers.sum(), len(layout.worded)) if numbers.any() else 0))
    first = int(np.argmax(words | numbers))
    if layout.fits(cells):
        return bool(words.sum() == 1 and not numbers.any() and first <= min(layout.worded, default=first))
    return bool(words[first] and (not numbers.any() or first not in layout.worded or _SENTENCE.fullmatch(cells[first])))


def _is_prose(record: Record, after_gap: bool, layout: Layout) -> bool:
    """A lone cell in a row of full width could also be an id without values."""
    if not layout.fits(record.cells) or after_gap:
        return True
    if layout.sep == BLANKS:
        return len(layout.worded) < layout.width and sum(map(str.isalpha, record.cells)) > len(layout.worded) + 1
    column, text = next((column, cell.strip()) for column, cell in enumerate(record.cells) if cell.strip())
    return layout.needed > 1 and (column not in layout.worded or bool(_SENTENCE.fullmatch(text)))


def refuse_totals(sheet: Sheet) -> None:
    """A row at either end that sums up the others would pull the whole map towards itself."""
    count = len(sheet.numbers)
    for row in sorted({0, *range(max(count - 4, 0), count)}) if count > 2 else ():
        words = [texts[row] for texts in sheet.texts.values()]
        word = next((word for word in words if named_like_total(word) or _AVERAGE.fullmatch(word)), None)
        if (word or row == count - 1 >= 5) and _sums_up(sheet, row, word):
            line = row + 1 if sheet.lines is None else sheet.lines[row]
            fix = "Remove it" if sheet.lines is None else f"Leave it out with --skip-lines {line}{'-' * (row > 0)}"
            raise DataError(f"{sheet.where(row)}: {quoted(word) if word else 'this row'} sums up the others. {fix}")


def _sums_up(sheet: Sheet, row: int, word: str | None) -> bool:
    columns = np.flatnonzero(np.isfinite(sheet.numbers[row]))[:50]
    claimed = sheet.numbers[row, columns]
    others = sheet.numbers[:row] if row else sheet.numbers[1:]
    if not word and (claimed > np.fmax.reduce(others[-5000:, columns])).sum() < 2:
        return False  # which spares most files a pass over the table
    others = np.nan_to_num(others[:, columns])
    if word and _AVERAGE.fullmatch(word):
        is_class = any(texts.count(word) > 1 for texts in sheet.texts.values())
        close = np.isclose(claimed, others.mean(axis=0), rtol=0.02) | np.isclose(claimed, others.sum(axis=0), rtol=0.01)
        return not is_class and bool(close.size and close.mean() > 0.5)
    matches = np.isclose(claimed, others.sum(axis=0), rtol=0.01 if word else 1e-4, atol=0)
    if word:
        towers = len(others) > 4 and (claimed > others.max(axis=0)).all()  # as after rounding, or with rows left out
        return bool(claimed.any() and (matches[claimed != 0].mean() >= 0.5 or towers))
    return bool(matches.all() and (claimed > others.max(axis=0)).sum() > 1)
