"""The tree for UniFrac, checked against the table."""

from mdscli.errors import DataError, counted, listed
from mdscli.model.datasets import Table
from mdscli.model.log import Log
from mdscli.model.tree import Tree
from mdscli.options.rules import Path


def tree_for(table: Table, path: Path, log: Log) -> Tree:
    from mdscli.io.newick import read_tree

    tree = read_tree(path, table.features, log)
    absent = [name for name, tip in zip(table.features, tree.find(table.features), strict=True) if tip < 0]
    if len(absent) == len(table.features):
        advice = ". Its rows are, so give --transpose" if (tree.find(table.rows.ids) >= 0).all() else ""
        raise DataError(
            f"no feature of {table.sheet.source} ({listed(absent, 3)}) "
            f"is a tip of {path} ({listed(tree.names, 3)}){advice}"
        )
    if absent:
        raise DataError(
            f"{path} has no tip for {counted(len(absent), 'feature')} of {table.sheet.source}: {listed(absent)}. "
            "Use a tree that has them, or leave them out with --exclude"
        )
    return tree
