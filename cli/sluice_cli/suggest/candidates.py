"""A rule that a profile speaks for, before it is tried on the whole table."""

import math
from dataclasses import dataclass, field
from typing import Any

from sluice_cli.suggest.rules import Rule

NEARLY = 0.02  # The greatest share of the rows that may break a rule which nearly holds.


@dataclass(frozen=True)
class Candidate:
    """`kind` tells whether an existing test says the same. An `exact` rule is offered only if no row breaks it."""

    rule: Rule
    kind: str
    evidence: str
    exact: bool = False
    check: dict[str, Any] = field(default_factory=dict)  # How to count the rows that break it, if not row by row.


def round_up(value: float) -> int | float:
    """To the next of 1, 2, 5, 10, 20 and so on, so that a bound looks as rough as it is."""
    power = math.floor(math.log10(value))
    rounded = next(rough for step in (1, 2, 5, 10) if (rough := float(f"{step}e{power}")) >= value)
    return int(rounded) if rounded >= 1 else rounded
