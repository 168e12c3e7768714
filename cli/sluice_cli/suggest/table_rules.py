"""The rules that concern several rows or columns: keys, orders, relationships and freshness."""

import math
import re
import time
from collections.abc import Iterator
from itertools import combinations, islice

from sluice_cli.suggest.candidates import NEARLY, Candidate, Reference
from sluice_cli.suggest.profile import ColumnProfile, Parent, Profile
from sluice_cli.suggest.rules import Subject, is_bare, slug, unique_together

FEWEST_ROWS_FOR_A_KEY = 100
MOST_OF_EACH = 3  # Each key and each relationship costs a scan of its own.
DAY = 86400


def of_table(profile: Profile) -> Iterator[Candidate]:
    if profile.rows >= FEWEST_ROWS_FOR_A_KEY:
        yield from islice(_keys(profile), MOST_OF_EACH)
        yield from islice(_pair_keys(profile), MOST_OF_EACH)
    yield from _orders(profile)
    yield from islice(_relationships(profile), 2 * MOST_OF_EACH)
    yield from _freshness(profile)


def _key(profile: Profile, columns: list[ColumnProfile], evidence: str, exact: bool) -> Candidate:
    rule = unique_together(profile.model, [column.column for column in columns])
    return Candidate(rule, "unique", evidence, exact, keys=tuple(column.quoted for column in columns))


def _keys(profile: Profile) -> Iterator[Candidate]:
    """Amounts, names and times can all differ by chance, so a key has to look like one too."""
    for column in sorted(profile.columns, key=lambda column: not column.is_identifier):
        if column.given < column.sampled / 2 or column.distinct_values < (1 - NEARLY) * column.given:
            continue
        counts_up = column.is_integer and column.spread and column.spread.most - column.spread.least < 2 * profile.rows
        days = (column.spread.most - column.spread.least) / DAY if column.spread else 0
        one_a_day = column.family == "time" and column.days == column.distinct_values and days < 2 * profile.rows
        is_code = column.family == "text" and 8 <= column.shortest == column.longest <= 40
        named = column.is_identifier or column.formats.get("email", 0) > column.given / 2
        if named or counts_up or one_a_day or (is_code and not column.formats.get("timestamp")):
            yield _key(profile, [column], "Nearly every row has a value of its own.", exact=not named)


def _pair_keys(profile: Profile) -> Iterator[Candidate]:
    """Two columns with so few combinations that chance would have repeated some."""
    parts = [
        column
        for column in profile.columns
        if column.given == column.sampled and (column.is_integer or column.family in ("text", "time"))
    ]
    pairs = [
        pair
        for pair in combinations(parts, 2)
        if profile.sampled <= pair[0].distinct_values * pair[1].distinct_values <= profile.rows**2 / 40
        and any(column.is_identifier or column.family == "time" for column in pair)
    ]
    pairs.sort(
        key=lambda pair: (-sum(c.is_identifier for c in pair), pair[0].distinct_values * pair[1].distinct_values)
    )
    for pair in pairs:
        yield _key(profile, list(pair), "No two rows agree in both, although each repeats.", exact=True)


def _orders(profile: Profile) -> Iterator[Candidate]:
    """Two times, or two quantities that go together and whose ranges overlap, of which one is never the greater."""
    for pair in profile.pairs:
        small, large = profile.named(pair.first), profile.named(pair.second)
        if pair.first_greater > pair.second_greater:
            small, large = large, small
        against, along = sorted([pair.first_greater, pair.second_greater])
        if (
            not (small.spread and large.spread)
            or small.family != large.family
            or along < 30
            or against > NEARLY * along
        ):
            continue
        related = (pair.covariance or 0) > 0.8 * small.spread.deviation * large.spread.deviation
        comparable = (
            related and small.spread.high > large.spread.mean and not (small.is_identifier or large.is_identifier)
        )
        if small.family == "time" or comparable:
            rule = Subject(profile.model).expect(
                slug(small.name, "up_to", large.name), f"{small.column.sql} <= {large.column.sql}"
            )
            yield Candidate(
                rule, "order", f"The second is the greater in {along:,} profiled rows.", exact=small.family != "time"
            )


def _relationships(profile: Profile) -> Iterator[Candidate]:
    for column in profile.columns:
        if not column.is_identifier or not column.given:
            continue
        for parent in profile.parents:
            if field := _key_in(parent, column):
                subject = Subject(profile.model, column.column)
                rule = subject.rule(f"in_{parent.name}", "relationships", to=parent.reference, field=field)
                reference = Reference(column.quoted, parent.relation, field)
                yield Candidate(rule, "related", f"{field} is a key of {parent.name}.", reference=reference)


def _key_in(parent: Parent, column: ColumnProfile) -> str | None:
    """`customer_id` means `customer_id` or `id` of a parent with a name such as `stg_customers`."""
    thing = slug(re.sub(r"(?i)_?(id|key|uuid|no|nr|number|sk)$", "", column.name)).rpartition("_")[2]
    if not thing or not re.search(rf"(^|_){re.escape(thing.removesuffix('y'))}(y|s|es|ies)?($|_)", parent.name.lower()):
        return None
    fields = [name for name in (column.id, "id") if parent.columns.get(name) == column.family]
    return next((name for name in fields if is_bare(name) and name.islower()), None)


def _freshness(profile: Profile) -> Iterator[Candidate]:
    """Only for a model that is being kept up to date. A pause may be some times the usual one."""
    column = profile.named(profile.clock) if profile.clock else None
    if not column or not column.spread or column.days < 5:
        return
    age = (time.time() - column.spread.most) / DAY
    gap = (column.spread.high - column.spread.low) / DAY / column.days
    if -1 <= age <= 3 * gap + 3:
        days = max(2 if gap < 1.05 else math.ceil(3 * gap), math.ceil(2 * age))
        subject = Subject(profile.model, column.column)
        rule = subject.rule("fresh", "sluice.expect_fresh", warn_after={"count": days, "period": "day"})
        yield Candidate(rule, "fresh", f"Rows came on {column.days:,} days, the last {max(age, 0):.1f} days ago.")
