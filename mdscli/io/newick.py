"""Trees in the Newick format. The parser keeps its own stack, as a tree may be far deeper than Python's."""

import math
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from mdscli.errors import DataError, counted, quoted
from mdscli.io.readers.qza import newick_text
from mdscli.io.streams import source_name
from mdscli.model.log import Log
from mdscli.model.tree import Tree
from mdscli.options.rules import Path

_GAP = r"(?:\s++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+"  # blanks and [comments]
_NODE = re.compile(
    rf"""{_GAP} (?P<opening> (?:\( {_GAP})*+ )
    (?: '(?P<quoted> (?:[^']|'')*+ )' | (?P<plain> [^()\[\]:,;]*+ ) ) {_GAP}
    (?: : {_GAP} (?P<length> [^\s()\[\]:,;]*+ ) {_GAP} )?
    (?P<end> [,);] | \Z )""",
    re.VERBOSE,
)
_NOTHING_MORE = re.compile(rf"{_GAP}\Z")
_LONGEST = 1e50  # a longer branch could overflow the solvers


def read_tree(path: Path, features: list[str], log: Log) -> Tree:
    """The tree for UniFrac, on which none of the `features` may be in doubt."""
    source = source_name(path)
    try:
        tree = parse_newick(newick_text(path))
    except DataError:
        raise
    except ValueError as error:
        raise DataError(f"--tree: {source} is not one tree in the Newick format: {error}") from None
    counts = Counter(tree.names)
    if repeated := [name for name in features if counts[name] > 1]:
        raise DataError(f"{source} has more than one tip named {quoted(repeated[0])}")
    branches = tree.lengths[:-1]  # the root has none
    if not (branches > 0).any():
        raise DataError(f"{source} has no branch lengths, which UniFrac needs")
    if negative := int((branches < 0).sum()):  # as neighbour joining leaves
        log.warnings.append(f"took {counted(negative, 'negative branch length')} in {source} as 0")
    unstated = int(np.isnan(branches).sum())
    note = f"; {counted(unstated, 'missing length')} taken as 0" if unstated else ""
    log.summary["tree"] = f"{source}: {counted(len(tree.names), 'tip')}{note}"
    return Tree(tree.parents, np.fmax(tree.lengths, 0), tree.names)


def parse_newick(text: str) -> Tree:
    """A missing length is NaN. The labels of inner nodes, such as support values, are passed over."""
    parents: list[int] = []
    lengths: list[float] = []
    names: list[str] = []
    open_groups: list[list[int]] = []  # the children so far of each unclosed bracket
    children: list[int] = []  # of the node that comes next; none if it is a tip
    for number, node in enumerate(_nodes(text)):
        if node["opening"]:
            if children:
                raise _unexpected(text, node.start("opening"))
            open_groups += ([] for _ in range(re.sub(_GAP, "", node["opening"]).count("(")))
        parents.append(number)
        lengths.append(_length(node["length"]))
        for child in children:
            parents[child] = number
        if not children:
            names.append(_name(node))
        is_root = node["end"] not in (",", ")")
        if is_root == bool(open_groups):
            raise ValueError("its brackets do not match")
        if open_groups:
            open_groups[-1].append(number)
            children = open_groups.pop() if node["end"] == ")" else []
    if len(parents) < 2:
        raise ValueError("it has no branches")
    return Tree(np.array(parents), np.array(lengths), names)


def _nodes(text: str) -> Iterator[re.Match[str]]:
    """Each node's label and length, with the brackets that open before it and the mark that ends it."""
    if text.lstrip()[:6].upper() == "#NEXUS":
        raise ValueError("it is NEXUS. Export the tree as Newick")
    position, end = 0, ","
    while end in (",", ")"):
        node = _NODE.match(text, position)
        if node is None:
            raise _unexpected(text, position)
        yield node
        position, end = node.end(), node["end"]
    if not _NOTHING_MORE.match(text, position):
        raise ValueError("more follows its first semicolon")


def _name(node: re.Match[str]) -> str:
    if node["quoted"] is not None:
        return node["quoted"].replace("''", "'")
    return node["plain"].strip().strip('"')


def _length(text: str | None) -> float:
    try:
        length = float(text or "nan")
    except ValueError:
        length = math.inf
    if abs(length) > _LONGEST:
        raise ValueError(f"{quoted(str(text))} is not a branch length")
    return length


def _unexpected(text: str, position: int) -> ValueError:
    return ValueError(f"at character {position + 1:,} it has {quoted(text[position : position + 20])}")
