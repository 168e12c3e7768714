"""How much of what is slow a run takes on, and the seed that picks it."""

import os
import random
import re
from collections.abc import Iterable, Mapping

SHARE = float(os.environ.get("SLUICE_SHARE", "1"))
SEED = int(os.environ.get("SLUICE_SEED", "1"))
PART = os.environ.get("SLUICE_PART", "1/1")


def share_of(names: Iterable[str], share: float = SHARE, seed: int = SEED) -> set[str]:
    """That share of the distinct names, and at least one. The order in which they come makes no difference."""
    shuffled = sorted(set(names), key=lambda name: random.Random(f"{seed} {name}").random())
    return set(shuffled[: max(1, round(len(shuffled) * share))])


def part_of(sizes: Mapping[str, int], part: str = PART) -> set[str]:
    """The names in a part such as `2/5`. The five have about the same size, and each name is in just one of them."""
    match = re.fullmatch(r"(\d+)/(\d+)", part)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ValueError(f"SLUICE_PART is {part!r}. Write 2/5 for the second of five parts.")
    parts: list[set[str]] = [set() for _ in range(int(match[2]))]
    for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
        min(parts, key=lambda names: sum(sizes[other] for other in names)).add(name)
    return parts[int(match[1]) - 1]
