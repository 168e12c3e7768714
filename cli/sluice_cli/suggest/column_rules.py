"""The rules that one column's profile speaks for. Each is meant to hold next month too."""

import calendar
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from sluice_cli.suggest.candidates import NEARLY, Candidate, round_up
from sluice_cli.suggest.profile import ColumnProfile, Profile, Spread, Value
from sluice_cli.suggest.rules import Subject
from sluice_cli.wording import count

FEWEST_VALUES = 30
MOST_LISTED = {"text": 20, "number": 6}
RARE_UNDER = 5
YEAR = 365 * 86400
CASTS = {"integer": "bigint", "number": "decimal(38,9)", "date": "date", "timestamp": "timestamp"}
OF_TIME = re.compile(r"year|yr|month|quarter|week|season|period|date|version|epoch|time|batch|(^|_)(at|ts)$", re.I)
MONTHS = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr) if name}


def of_column(profile: Profile, column: ColumnProfile) -> Iterator[Candidate]:
    subject = Subject(profile.model, column.column)
    if column.given >= (1 - 2 * NEARLY) * column.sampled:
        yield Candidate(subject.rule("given", "not_null"), "given", "It is seldom or never NULL.")
    if column.given < FEWEST_VALUES:
        return
    if listed := _list_of_values(profile, subject, column):
        yield listed
    elif column.family == "text":
        yield from _of_text(subject, column)
    elif column.spread and column.family == "number":
        yield from _sign(profile, subject, column, column.spread)
        yield from _bounds(profile, subject, column, column.spread)
    elif column.spread:
        yield from _earliest(subject, column.spread)


def _list_of_values(profile: Profile, subject: Subject, column: ColumnProfile) -> Candidate | None:
    """A few values must cover nearly all rows, and each must be in use throughout, as a month's name is not."""
    if not (column.family == "text" or column.is_integer) or column.is_identifier or OF_TIME.search(column.name):
        return None
    spellings: dict[str, Value] = {}
    for value in column.values:
        usual = spellings.get(plain := value.text.strip().lower())
        if plain and value.rows >= RARE_UNDER and not (usual and value.rows < usual.rows / 10):
            spellings[value.text if usual else plain] = value
    kept = list(spellings.values())
    unlisted = column.given - sum(value.rows for value in kept)
    if not 2 <= len(kept) <= MOST_LISTED[column.family] or unlisted > (0 if column.is_integer else column.given / 100):
        return None
    if column.longest > 60 or set(spellings) & MONTHS or not all(_is_lasting(profile, value) for value in kept):
        return None
    if any(column.formats.get(kind) for kind in ("timestamp", "email")):
        return None
    rule = subject.one_of(sorted(value.text for value in kept), numbers=column.is_integer)
    return Candidate(
        rule, "known", f"These {len(kept)} values each occur at least {min(value.rows for value in kept):,} times."
    )


def _is_lasting(profile: Profile, value: Value) -> bool:
    spread = profile.named(profile.clock).spread if profile.clock else None
    if not spread or value.first is None or value.last is None:
        return True
    return value.first <= spread.mean <= value.last


def _of_text(subject: Subject, column: ColumnProfile) -> Iterator[Candidate]:
    """Of formats that fit alike, the narrowest comes first in the profile."""
    fitting = [kind for kind, rows in column.formats.items() if rows >= (1 - NEARLY) * column.given]
    kind = max(fitting, key=column.formats.__getitem__, default=None)
    is_code = kind == "integer" and any(re.match(r"0\d", value.text) for value in column.values)
    if kind in CASTS and not is_code:
        rule = subject.rule("castable", "sluice.expect_castable", to=CASTS[kind])
        yield Candidate(rule, "format", f"The text is of the kind {kind}.")
    elif kind:
        yield Candidate(
            subject.rule("format", "sluice.expect_valid", format=kind), "format", f"The text is of the kind {kind}."
        )
    else:
        tidy = f"{subject.sql} = trim({subject.sql}) and {subject.sql} <> ''"
        yield Candidate(subject.expect("tidy", tidy), "tidy", "The text is not blank, and has no spaces around it.")
    may_have_a_length = (is_code or not kind) and not column.excluded
    if column.shortest == column.longest > 0 and column.distinct_values >= 20 and may_have_a_length:
        rule = subject.expect("length", f"length({subject.sql}) = {column.longest}")
        yield Candidate(rule, "length", f"All {count(column.distinct_values, 'value')} have this length.", exact=True)


def _sign(profile: Profile, subject: Subject, column: ColumnProfile, spread: Spread) -> Iterator[Candidate]:
    """A quantity that only thins out around zero, as a temperature does, will cross it some day."""
    far_from_zero = spread.mean > 4 * spread.deviation
    leans_on_zero = spread.most > 3 * spread.mean or spread.zero > NEARLY * column.given
    if spread.high <= 0 or spread.negative > NEARLY * column.given:
        return
    if not (far_from_zero or leans_on_zero or column.is_identifier or (column.is_integer and spread.least >= 0)):
        return
    seldom_zero = spread.zero + spread.negative <= NEARLY * column.given
    zero_is_odd = spread.zero or column.is_integer or spread.least > spread.deviation / 20
    may_have_zero = spread.zero or profile.sampled < profile.rows
    counts_from_zero = may_have_zero and (column.is_identifier or _grows(profile, column, spread))
    if seldom_zero and zero_is_odd and not counts_from_zero:
        yield Candidate(subject.expect("positive", f"{subject.sql} > 0"), "lower", "It is positive.")
    else:
        yield Candidate(subject.expect("not_negative", f"{subject.sql} >= 0"), "lower", "It is zero or more.")


def _bounds(profile: Profile, subject: Subject, column: ColumnProfile, spread: Spread) -> Iterator[Candidate]:
    """Wide enough for next month's extremes, so they catch a wrong unit or a placeholder such as 999999."""
    if column.is_identifier or OF_TIME.search(column.name) or _grows(profile, column, spread) or not spread.deviation:
        return
    usual = max(abs(spread.low), abs(spread.high))
    extreme = max(abs(spread.least), abs(spread.most))
    if not usual:
        return
    reach = 10 * usual if extreme > 1000 * usual else extreme * (10 if extreme > 5 * usual else 2)
    limit, seen = round_up(reach), f"Most values are from {spread.low:g} to {spread.high:g}."
    yield Candidate(subject.expect("not_huge", f"{subject.sql} <= {limit}"), "upper", seen)
    if spread.negative > NEARLY * column.given:
        yield Candidate(subject.expect("not_tiny", f"{subject.sql} >= {-limit}"), "lower", seen)


def _grows(profile: Profile, column: ColumnProfile, spread: Spread) -> bool:
    """Whether it goes with time or with an id, or is a counter itself."""
    if column.is_integer and column.distinct_values >= 0.9 * column.given:
        return True
    for pair in (pair for pair in profile.pairs if column.name in (pair.first, pair.second)):
        other = profile.named(pair.second if pair.first == column.name else pair.first)
        advances = other.spread if other.family == "time" or other.is_identifier else None
        if advances and abs(pair.covariance or 0) > 0.5 * spread.deviation * advances.deviation:
            return True
    return False


def _earliest(subject: Subject, spread: Spread) -> Iterator[Candidate]:
    """Long before the usual times, so that it catches a placeholder such as 1970-01-01.

    The bound is plain text, which takes the column's type. BigQuery compares no timestamp with a date.
    """
    seconds = spread.low - 2 * (spread.high - spread.low) - 5 * YEAR
    if -900 * YEAR < seconds < 500 * YEAR:
        year = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds)).year
        rule = subject.expect("not_ancient", f"{subject.sql} >= '{year}-01-01'")
        yield Candidate(rule, "lower", "The usual times are years later than this.")
