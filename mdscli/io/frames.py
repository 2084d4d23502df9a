"""Sheets from what is typed already: arrays, sparse matrices and DataFrames."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mdscli.errors import DataError
from mdscli.io.columns.vocabulary import named_like_id
from mdscli.io.side_by_side import side_by_side
from mdscli.io.text.cells import Notation, cleaned, column_title, empty, not_a_number
from mdscli.io.text.finish import with_text
from mdscli.io.text.vectors import holds_lists, vector_sheet, with_vectors
from mdscli.memory import release
from mdscli.model.arrays import Features, Floats, spans
from mdscli.model.sheet import NO_PLACE, ColumnKind, Sheet, SheetKind

if TYPE_CHECKING:
    import pandas as pd

EXACT_WHOLE = 2**53  # longer whole numbers, such as ids, do not survive as floats
CELLS_AT_ONCE = 1 << 22


def sheet_from_array(data: object, source: str = "the array") -> Sheet:
    """Nothing but numbers. An array of 64-bit floats is not copied, and a sparse one stays sparse."""
    try:
        block = _sparse_block(data) if hasattr(data, "tocsr") else _dense_block(data)
    except (TypeError, ValueError):
        raise DataError(f"{source} must hold real numbers only; text columns need a CSV file or a DataFrame") from None
    if block.ndim != 2:
        raise DataError(f"{source} has the shape {block.shape}, where rows and columns are needed")
    return _checked(Sheet(source, None, block, bare=True))


def sheet_from_block(
    source: str,
    block: object,
    names: Sequence[str],
    ids: Sequence[str],
    others: "pd.DataFrame | None" = None,
    kind: SheetKind | None = "table",
    id_name: str = "id",
) -> Sheet:
    """The ids, then the block's columns under `names`, which are the features, then any other columns."""
    parts = [Sheet.of_text(source, [id_name], [list(ids)]), replace(sheet_from_array(block, source), names=list(names))]
    if others is not None and others.shape[1]:
        parts.append(sheet_from_frame(others.reset_index(drop=True), source))
    return replace(side_by_side(parts), kind=kind, id_column=0, features=range(1, len(names) + 1))


def sheet_from_frame(data: Any, source: str = "the DataFrame", na: Sequence[str] = (), has_id: bool = False) -> Sheet:
    """From a pandas or polars frame, or a Series. With `has_id`, an option names the column of ids."""
    frame = _pandas_frame(data)
    if frame.empty:
        raise empty(source)
    names = [str(name).strip() for name in frame.columns]
    is_unnamed = frame.columns.dtype.kind == "i" and names == list(map(str, range(len(names))))
    index_is_id = _index_names_rows(frame.index, has_id or any(map(named_like_id, names)))
    if is_unnamed and not index_is_id and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        return sheet_from_array(frame.to_numpy(float, na_value=np.nan), source)
    if index_is_id:
        names.insert(0, str(frame.index.name or ""))
        frame = frame.set_axis(frame.index.to_flat_index()).set_axis(range(1, len(names)), axis=1).reset_index(names=0)
    return replace(_typed_sheet(frame, source, names, Notation(na=tuple(na))), has_index=index_is_id)


def _dense_block(data: object) -> Features:
    array = np.asanyarray(data)
    if array.dtype.kind not in "biufO":
        raise TypeError
    return np.asarray(np.ma.filled(array.astype(float), np.nan) if hasattr(array, "mask") else array, float)


def _sparse_block(data: Any) -> Features:
    from scipy.sparse import csr_array

    if data.dtype.kind not in "biuf":
        raise TypeError
    block = csr_array(data, dtype=float)
    if not block.has_canonical_format:
        block = block.copy()  # the caller's matrix stays as it is
        block.sum_duplicates()
    return block


def _pandas_frame(data: Any) -> "pd.DataFrame":
    import pandas as pd

    if hasattr(data, "collect_schema"):  # polars, whose own conversion needs pyarrow
        columns = data.lazy().collect().get_columns()
        frame = pd.DataFrame({each.name: _polars_values(each) for each in columns}, copy=False)
        return frame.astype({each.name: "category" for each in columns if str(each.dtype).startswith(("Cat", "Enum"))})
    return pd.DataFrame(data)


def _polars_values(column: Any) -> Any:
    values = column.to_numpy()
    return list(values) if values.ndim > 1 else values


def _index_names_rows(index: "pd.Index[Any]", has_id_column: bool) -> bool:
    """Any index but the default one, unless it is only the row numbers that filtering left beside an id column."""
    import pandas as pd

    if index.name is not None or index.dtype.kind not in "iu":
        return True
    return not has_id_column and not index.equals(pd.RangeIndex(len(index)))


def _typed_sheet(frame: "pd.DataFrame", source: str, names: list[str], notation: Notation) -> Sheet:
    """Columns of numbers become the block. The others are lists, or else are judged as a text file's cells are."""
    dtypes = list(frame.dtypes)
    categories = frozenset(column for column, dtype in enumerate(dtypes) if dtype.name == "category")
    kinds: dict[int, ColumnKind] = dict.fromkeys(sorted(categories), "categorical")
    numeric = [column for column, dtype in enumerate(dtypes) if dtype.kind in "iuf"]
    block = frame.iloc[:, numeric].to_numpy(float, na_value=np.nan)
    places = np.full(len(names), NO_PLACE)
    places[numeric] = np.arange(len(numeric))
    sheet = _checked(Sheet(source, names, block, text_columns=categories, places=places, column_kinds=kinds))

    others = {column: frame.iloc[:, column] for column in np.flatnonzero(places == NO_PLACE).tolist()}
    vectors = {}
    for column, cells in others.items():
        if holds_lists(cells) and (vector := vector_sheet(sheet, column, cells.tolist())):
            vectors[column] = _checked(vector)
    texts = {column: _as_text(cells) for column, cells in others.items() if column not in vectors}
    for column in numeric:
        if dtypes[column].kind != "f" and np.fmax.reduce(np.abs(block[:, places[column]])) >= EXACT_WHOLE:
            texts[column] = _as_text(frame.iloc[:, column])
    return with_vectors(with_text(sheet, texts, notation), vectors)


def _as_text(cells: "pd.Series[Any]") -> list[str]:
    return cleaned(cells.astype(str).where(cells.notna(), "").tolist())


def _checked(sheet: Sheet) -> Sheet:
    """Refuses an empty sheet, and an infinity."""
    if not sheet.height or not sheet.width:
        raise empty(sheet.source)
    block = sheet.block
    for values in _pieces(block if isinstance(block, np.ndarray) else block.data):
        # The sum of squares is finite only if every value is, and BLAS finds it at the speed of memory.
        if not np.isfinite(np.vdot(values, values)) and np.isinf(values).any():
            raise _infinite(sheet)
    return sheet


def _pieces(array: Floats) -> Iterator[Floats]:
    """All of its values, in the order in which they are stored. An array on disk is never in memory at once."""
    rows = array.T if array.flags.f_contiguous else array
    for span in spans(len(rows), max(1, CELLS_AT_ONCE * len(rows) // max(rows.size, 1))):
        yield rows[span]
        release(array)


def _infinite(sheet: Sheet) -> DataError:
    is_infinite: Any = abs(sheet.block) == np.inf
    rows, places = is_infinite.nonzero()
    column = sheet.places_of(range(sheet.width)).tolist().index(places[0])
    return not_a_number(sheet.where(rows[0]), column_title(sheet.names, column), "inf", is_feature=False)
