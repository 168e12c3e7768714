"""How much of what is slow a run takes on, and the seed that picks it."""

import os
import random
from collections.abc import Iterable

SHARE = float(os.environ.get("SLUICE_SHARE", "1"))
SEED = int(os.environ.get("SLUICE_SEED", "1"))


def share_of(names: Iterable[str], share: float = SHARE, seed: int = SEED) -> set[str]:
    """That share of the distinct names, and at least one. The order in which they come makes no difference."""
    shuffled = sorted(set(names), key=lambda name: random.Random(f"{seed} {name}").random())
    return set(shuffled[: max(1, round(len(shuffled) * share))])
