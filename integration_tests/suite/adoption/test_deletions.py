"""A snapshot records no deletion that never happened."""

import pytest

from harness.declare import check, expect, select
from suite.shorthand import STRICT, amounts

CLOSING = {"unique_key": "id", "strategy": "check", "check_cols": "all", "hard_deletes": "invalidate"}
HAS_ID = check("not_null", "has_id", "quarantine", column_name="id")
BEFORE, AFTER = amounts((1, 1), (2, 2), (3, 3)), amounts((1, 1), (2, -2))


def current(snapshot, columns="id"):
    return sorted(
        row["id"]
        for row in snapshot.project.query(f"select {columns} from @{snapshot.name} where dbt_valid_to is null")
    )


@pytest.mark.parametrize("through", [None, "view", "table"])
async def test_a_key_that_is_withheld_upstream_stays_and_one_that_went_is_closed(case, through):
    ruled = source = case.other("ruled")
    if through:
        source = case.other("between")
        source.define(f"select * from {ruled.sql}", materialized=through)
    case.define_snapshot(f"select * from {source.sql}", **CLOSING)
    for rows in (BEFORE, AFTER):
        ruled.define(rows, STRICT)
        await case.build()
    assert current(case) == [1, 2] and case.rows("id, amt") == [(1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize(("action", "key"), [("drop", "id"), ("quarantine", "id + 10")], ids=["dropped", "changed"])
async def test_it_stops_where_it_cannot_tell_them_apart(case, action, key):
    ruled = case.other("ruled")
    case.define_snapshot(f"select {key} as id, amt from {ruled.sql}", **CLOSING)
    ruled.define(BEFORE, expect("positive", "amt > 0", action))
    await case.build()
    before = current(case)
    ruled.offer(AFTER)
    message = (await case.build(failed={case.name: "error"})).message
    assert "cannot tell" in message and ruled.name in message and current(case) == before
    await case.dbt("snapshot", sluice_override="quarantine")
    assert current(case) == before
    await case.dbt("snapshot", sluice_override="warn")
    assert current(case) == before[:1]


async def test_a_key_with_a_null_in_it_keeps_its_version(case):
    for amt in (5, -5):
        rows = select("shop int, bin int, amt int", (1, None, amt), (2, 1, 1))
        case.define_snapshot(rows, STRICT, **CLOSING | {"unique_key": ["shop", "bin"]})
        await case.build()
    assert current(case, "shop as id") == [1, 2]


async def test_a_key_that_becomes_null_stays_until_it_is_corrected(case):
    for rows in (BEFORE, amounts((1, 1), (None, 2))):
        case.define_snapshot(rows, HAS_ID, **CLOSING)
        await case.build()
    assert current(case) == [1, 2]
    await case.operate("correct", where="true", set={"id": 2}, reason="Found")
    await case.build()
    assert (current(case), case.rows("id"), case.held("amt")) == ([1, 2], [1, 2, 3], [])


async def test_a_row_without_a_key_that_may_be_any_stops_the_snapshot(case):
    case.define_snapshot(BEFORE, HAS_ID, **CLOSING)
    await case.build()
    case.define_snapshot(amounts((1, 1), (None, 9), (3, 3)), HAS_ID, **CLOSING)
    assert "sluice_override: quarantine" in (await case.build(ok=False)).message
    await case.build(sluice_override="quarantine")
    await case.operate("correct", where="true", set={"id": 2}, reason="Found")
    await case.build()
    assert (current(case), case.rows("id, amt")) == ([1, 2, 3], [(1, 1), (2, 2), (2, 9), (3, 3)])


async def test_a_corrected_key_stays_while_its_row_is_held_for_something_else(case):
    rules = [expect("has_id", "id > 0", "quarantine"), STRICT]
    case.define_snapshot(amounts((1, 1), (-2, 2)), *rules, **CLOSING)
    await case.build()
    await case.operate("correct", where="true", set={"id": 2}, reason="Found")
    await case.build()
    case.define_snapshot(amounts((1, 1), (-2, -5)), *rules, **CLOSING)
    await case.build()
    assert (current(case), case.held("amt")) == ([1, 2], [-5])
