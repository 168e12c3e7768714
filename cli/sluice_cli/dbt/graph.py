"""Walks dbt's graph, which is given as the ids that each id leads to."""

from collections import defaultdict
from collections.abc import Mapping

Edges = Mapping[str, list[str]]


def children_of(parents: Edges) -> Edges:
    children = defaultdict(list)
    for child, own in parents.items():
        for parent in own:
            children[parent].append(child)
    return children


def reached_from(node: str, edges: Edges) -> set[str]:
    found, waiting = set[str](), [node]
    while waiting:
        new = set(edges.get(waiting.pop(), [])) - found
        found |= new
        waiting += new
    return found
