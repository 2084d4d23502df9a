"""Every column of a table is the id, a feature, or carried. One carried column is the label."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from mdscli.errors import DataError, UsageError, listed, quoted
from mdscli.io.columns.axes import axis_columns
from mdscli.io.columns.choices import Choices
from mdscli.io.columns.headers import known_header
from mdscli.io.columns.inference import IdAndLabel, Inference, text_columns
from mdscli.io.columns.names import column_names, find_columns, positional_names
from mdscli.io.columns.settled import settled_features
from mdscli.io.columns.vocabulary import Named, named_like_key
from mdscli.io.text.cells import require_numbers
from mdscli.model.datasets import Rows, Table
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options import Roles


def carried_columns(roles: Roles, names: list[str] | None, width: int) -> set[int]:
    """The columns that their name or an option keeps out of the features, and so must be read as written."""
    everything = set(range(width))
    if axes := axis_columns(names):
        return everything - set(axes)
    header = known_header(names)
    found = set(range(header.width if header else 0))
    if names:
        found |= {column for column, name in enumerate(names) if named_like_key(name) or (column, name) == (0, "")}
        found |= {*Named.LABEL.among(names, everything), *Named.NUMBERING.among(names, everything)}
    names = names or positional_names(width)
    for wanted in filter(None, (roles.id, roles.label, roles.exclude, *roles.reserved)):
        with suppress(UsageError):  # it is raised once the columns are known for certain
            found |= set(find_columns(names, wanted, ""))
    with suppress(UsageError):
        found |= everything - set(find_columns(names, roles.features, "") or everything)
    return found


def as_table(sheet: Sheet, roles: Roles, log: Log, from_table: bool = False) -> Table:
    """With `from_table`, coordinates are features to be fitted anew."""
    names = column_names(sheet, log)
    choices = Choices.of(sheet, names, roles)
    settled = settled_features(sheet, choices, roles, from_table)
    inference = Inference(sheet, names, roles, choices, settled)
    named = inference.id_and_label()
    features = inference.features(named, log)
    if not features:
        raise _no_features(sheet, names, roles)
    categories = _categories(sheet, names, features, roles)
    numeric = [column for column in features if column not in categories]
    return table_of(sheet, names, named, numeric, sorted(categories), settled.hidden, settled.is_map)


def with_only_numbers(table: Table) -> Table:
    """The table itself, unless a feature holds a word."""
    features = set(table.features)
    require_numbers(table.sheet, [column for column, name in enumerate(table.names) if name in features])
    return table


def _no_features(sheet: Sheet, names: list[str], roles: Roles) -> DataError:
    has_numbers = len(text_columns(sheet)) < sheet.width
    advice = "Check --sep and --decimal, or use --metric gower for text"
    if has_numbers or roles.text_features:
        advice = "Name them with --features" + ("" if roles.text_features else ", or use --metric gower for text")
    return DataError(f"{sheet.source} has no numeric features among its columns: {listed(names)}. {advice}")


def _categories(sheet: Sheet, names: list[str], features: list[int], roles: Roles) -> set[int]:
    """The features that are measured as text, which only Gower's distance can do."""
    text = text_columns(sheet).intersection(features)
    if roles.text_features:
        return text
    if words := sorted(text & sheet.text_columns - sheet.boolean_columns):
        raise DataError(
            f"{sheet.source}: the column {quoted(names[words[0]])} is text, which only --metric gower can use"
        )
    return set()


def table_of(
    sheet: Sheet,
    names: list[str],
    named: IdAndLabel,
    numeric: list[int],
    categories: list[int],
    hidden: Collection[int],
    is_map: bool = False,
) -> Table:
    """Every column that is not mentioned is carried."""
    names = names if sheet.names else role_names(names, named)
    carried = sorted(set(range(sheet.width)).difference(named, numeric, categories, hidden))
    rows = rows_of(sheet, names, named, carried)
    texts = {names[column]: sheet.text(column) for column in categories}
    return Table(sheet, names, rows, sheet.numbers(numeric), [names[column] for column in numeric], texts, is_map)


def role_names(names: list[str], named: IdAndLabel) -> list[str]:
    """Without a header, the id and the label are called by their roles."""
    names = names.copy()
    for role, column in named._asdict().items():
        if column is not None:
            names[column] = role
    return names


def rows_of(sheet: Sheet, names: list[str], named: IdAndLabel, carried: Sequence[int]) -> Rows:
    return Rows(
        sheet.height,
        None if named.id is None else sheet.ids(named.id),
        "id" if named.id is None else names[named.id],
        {names[column]: sheet.text(column) for column in (named.label, *carried) if column is not None},
        None if named.label is None else names[named.label],
    )
