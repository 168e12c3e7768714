"""A rule that a profile speaks for, before it is tried on the whole table."""

import math
from dataclasses import dataclass

from sluice_cli.suggest.rules import Rule

NEARLY = 0.02  # The greatest share of the rows that may break a rule which nearly holds.


@dataclass(frozen=True)
class Reference:
    """The column `key` must be a `field` of the relation `parent`. All three are SQL."""

    key: str
    parent: str
    field: str


@dataclass(frozen=True)
class Candidate:
    """`kind` tells whether an existing test says the same. An `exact` rule is offered only if no row breaks it.

    It judges single rows, unless it has `keys` that must be unique together, or a `reference`.
    """

    rule: Rule
    kind: str
    evidence: str
    exact: bool = False
    keys: tuple[str, ...] = ()
    reference: Reference | None = None


def round_up(value: float) -> int | float:
    """To the next of 1, 2, 5, 10, 20 and so on, so that a bound looks as rough as it is."""
    power = math.floor(math.log10(value))
    rounded = next(rough for step in (1, 2, 5, 10) if (rough := float(f"{step}e{power}")) >= value)
    return int(rounded) if rounded >= 1 else rounded
