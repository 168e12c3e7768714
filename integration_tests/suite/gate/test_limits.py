"""What blocks a write that has no `error_if`, what never does twice, and the way on from a block."""

import json
import re
import shlex

import pytest

from harness.declare import check, expect
from suite.gate.test_thresholds import numbers
from suite.shorthand import APPEND, BLOCKING, MERGE, STRICT, amounts, picking

WATERMARK = "n > (select max(n) from {{ this }})"
BY_N = {**MERGE, "unique_key": "n"}


@pytest.mark.parametrize("config", [{}, APPEND, {"materialized": "view"}], ids=["table", "append", "view"])
async def test_a_write_that_would_leave_its_table_empty_is_blocked(case, config):
    case.define(amounts((1, -1), (2, -2), (3, -3)), STRICT, **config)
    assert "would leave the table empty" in (await case.build(ok=False)).message
    assert case.relations() == {"__blocked"}
    case.define(amounts((1, -1)), expect("positive", "amt > 0", "quarantine", error_if=">100%"), **config)
    assert "EVERY ROW IS WITHHELD" in (await case.build()).said and case.rows() == []


async def test_an_increment_may_withhold_every_row_unless_its_table_has_none(case):
    case.define(amounts(), STRICT, **APPEND)
    await case.build()
    case.offer(amounts((1, -1)))
    await case.build(ok=False)
    for row in [(2, 2), (3, -3)]:
        case.offer(amounts(row))
        await case.build()
    assert (case.rows("id"), case.held("id")) == ([2], [3])


@pytest.mark.parametrize(
    ("rows", "bad", "config", "blocks"),
    [(1000, 333, {}, True), (1000, 100, {}, False), (200, 99, {}, False), (1000, 333, {"error_if": ">50%"}, False)],
)
async def test_a_default_withholds_at_most_a_tenth_of_a_large_write(case, rows, bad, config, blocks):
    default = {"meta": {"default_on_violation": "quarantine"}, **config}
    sql = f"select n, case when n <= {bad} then 'new' else 'open' end as status from ({numbers(rows)}) as given"
    case.define(sql, check("accepted_values", "known", None, default, column_name="status", values=["open"]))
    outcome = await case.build(ok=not blocks)
    assert ("333 of 1,000 rows, which is over 10%" in outcome.message) == blocks


async def test_a_row_that_is_held_already_counts_towards_no_threshold(case):
    case.define(picking(numbers(100), WATERMARK), expect("small", "n < 100", "quarantine", error_if=">5%"), **BY_N)
    for variables in [{}, {}, {"sluice_replay": True}]:
        assert (await case.build(**variables)).verdict("small") == ("warn", 1)
    case.offer(picking(numbers(101), WATERMARK))
    assert "1 of 1 row (100.0%)" in (await case.build(ok=False)).message


async def test_a_replay_is_not_blocked_by_a_row_that_is_still_bad(case):
    rule = expect("small", "n <> 100", "quarantine", error_if=">5%")
    case.define(numbers(100), rule, **BY_N)
    await case.build()
    case.offer(f"select * from ({numbers(110)}) as given where n > 100")
    await case.build(sluice_replay=True)
    assert (case.rows("count(*)"), case.held("n")) == ([109], [100])


async def test_the_override_holds_the_rows_that_blocked_and_they_block_no_more(case):
    case.define(amounts((1, 1), (2, -2)), BLOCKING, **MERGE)
    message = (await case.build(ok=False)).message
    offered = json.loads(shlex.split(re.search("add: (.*)", message)[1])[1])["sluice_override"]
    assert list(offered.values()) == ["quarantine"]
    await case.build(sluice_override=" Quarantine")
    assert (await case.build()).verdict("positive") == ("warn", 1)
    assert (case.rows("id"), case.held("id")) == ([1], [2])
    case.offer(amounts((3, -3)))
    await case.build(ok=False)


@pytest.mark.engines("duckdb")
def test_the_override_for_one_rule_leaves_the_others_and_cannot_take_a_whole_table(project):
    project.write(
        "macros/few.sql", "{% test few(model) %} select 1 as n from {{ model }} having count(*) > 9 {% endtest %}"
    )
    has_id = check("not_null", "has_id", "fail", column_name="id")
    project.model(
        "orders",
        amounts((1, 1), (None, 1), (2, -2)),
        has_id,
        expect("positive", "amt > 0", "warn"),
        check("few", "few", "fail"),
    )
    project.dbt("build", sluice_override={"has_id": "quarantine"})
    assert (project.column("orders", "id"), project.column("orders__quarantine", "id")) == ([1, 2], [None])
    assert "it judges the rows together" in project.dbt("build", ok=None, sluice_override={"few": "quarantine"}).output
