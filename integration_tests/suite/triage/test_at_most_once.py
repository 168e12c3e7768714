"""A decision writes its row once, costs no other row its place, and touches no row that the person did not choose."""

from datetime import datetime

import pytest

from harness.declare import check, expect, select
from suite.shorthand import APPEND, DELETE_INSERT, MERGE, STRICT, amounts, picking

PAST = expect("past", "ts < timestamp '2100-01-01 00:00:00'", "quarantine")
HAS_ID = expect("has_id", "id > 0", "quarantine")
ONCE = check("unique", "once", "quarantine", column_name="id")
KEY = check("unique", "key", column_name="id")
WATERMARK = "ts > (select max(ts) from {{ this }})"
WHY = {"reason": "Seen"}


def timed(*rows):
    return select("id int, amt int, ts timestamp", *((key, amt, datetime(year, 6, 1)) for key, amt, year in rows))


def noted(*rows):
    return select("id int, note text", *rows)


def loaded(sql):
    return f"select *, {{{{ dbt.current_timestamp() }}}} as loaded_at from ({sql}) as loaded"


@pytest.mark.parametrize("config", [APPEND, MERGE], ids=["append", "merge"])
async def test_a_row_corrected_to_before_the_watermark_is_written_once(case, config):
    case.define(picking(timed((1, 1, 2025), (2, 2, 2204)), WATERMARK), PAST, **config)
    await case.build()
    await case.operate("correct", where="id = 2", set={"ts": "'2024-06-01 00:00:00'"}, **WHY)
    for _ in range(2):
        await case.build()
        assert (case.rows("id, extract(year from ts)"), case.held("id")) == ([(1, 2025), (2, 2024)], [])


async def test_a_corrected_row_that_comes_again_overwrites_no_newer_version(case):
    case.define(timed((1, 1, 2020), (2, 2, 2204)), PAST, **MERGE)
    await case.build()
    await case.operate("correct", where="id = 2", set={"ts": "'2024-06-01 00:00:00'"}, **WHY)
    for batch in [(2, 2, 2204), (2, 3, 2025), (2, 2, 2204), (2, 2, 2204)]:
        case.offer(timed(batch))
        outcome = await case.build()
    assert case.rows("id, amt") == [(1, 1), (2, 3)] and "may be newer" in outcome.said


@pytest.mark.parametrize("config", [MERGE, DELETE_INSERT, None], ids=["merge", "delete+insert", "snapshot"])
@pytest.mark.parametrize("together", [True, False], ids=["together", "apart"])
async def test_a_corrected_key_gives_way_to_the_real_one(case, config, together):
    def define(*rows):
        if config:
            return case.define(noted(*rows), HAS_ID, **config)
        return case.define_snapshot(noted(*rows), HAS_ID, unique_key="id", strategy="check", check_cols="all")

    good, slip, newer = (1, "good"), (-2, "slip"), (2, "newer")
    define(good, slip)
    await case.build()
    await case.operate("correct", where="true", set={"id": 2}, **WHY)
    await case.build()
    assert case.rows("id, note") == [good, (2, "slip")]
    for batch in [(good, slip, newer)] * 2 if together or not config else [(newer,), (slip,)]:
        define(*batch)
        await case.build()
    current = "" if config else " where dbt_valid_to is null"
    assert case.project.query(f"select note from @{case.name}{current or ' where true'} and id = 2") == [
        {"note": "newer"}
    ]


async def test_a_correction_costs_no_good_row_its_place(case):
    case.define(noted((1, "good"), (-1, "slip")), HAS_ID, ONCE)
    await case.build()
    await case.operate("correct", where="true", set={"id": "abs(id)"}, **WHY)
    await case.build()
    assert (case.rows(), case.held("id, _sluice_rules")) == ([(1, "good")], [(-1, ["once"])])


async def test_a_rule_with_a_window_still_sees_the_rows_that_passed(case):
    first = expect("first", "row_number() over (partition by id order by amt desc) = 1", "quarantine")
    case.define(amounts((1, 9), (1, 5), (2, -2)), first, STRICT)
    await case.build()
    await case.operate("discard", where="id = 2", **WHY)
    await case.build()
    assert (case.rows(), case.held("id, amt")) == ([(1, 9)], [(1, 5)])


async def test_a_row_with_a_key_and_a_load_time_is_held_once_and_written_once(case):
    case.define(picking(loaded(timed((1, 1, 2020), (2, -2, 2021))), WATERMARK), STRICT, KEY, **APPEND)
    for _ in range(3):
        await case.build()
    assert case.held("id") == [2]
    await case.operate("correct", where="id = 2", set={"amt": 2}, **WHY)
    for _ in range(2):
        await case.build()
        assert (case.rows("id, amt"), case.held("id")) == ([(1, 1), (2, 2)], [])


async def test_without_a_key_a_load_time_has_to_be_named(case):
    case.project.write("macros/audit.sql", "{% macro audit() %}'{{ invocation_id }}' as run_id{% endmacro %}")
    sql = picking(f"select *, {{{{ audit() }}}} from ({timed((1, 1, 2020), (2, -2, 2021))}) as given", WATERMARK)
    case.define(sql, STRICT, **APPEND)
    await case.build()
    assert "`quarantine_ignore: [run_id]`" in (await case.refusal("accept", where="true", **WHY)).lower()
    assert "a replay could write a row twice" in (await case.build(ok=False, sluice_replay=True)).message
    case.define(sql, STRICT, meta={"quarantine_ignore": "run_id"}, **APPEND)
    await case.operate("accept", where="true", **WHY)
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([1, 2], [])


@pytest.mark.parametrize("columns", ["*, 7 as shop", "7 as shop, *"])
async def test_a_row_from_before_a_new_column_is_not_held_again_with_it(case, columns):
    case.define(amounts((1, 1), (2, -2)), STRICT, on_schema_change="append_new_columns", **APPEND)
    await case.build()
    for batch in [(3, 3), (2, -2)]:
        case.offer(f"select {columns} from ({amounts(batch)}) as given")
        await case.build()
    assert case.held("id, shop") == [(2, 7)]
    await case.operate("accept", where="true", **WHY)
    await case.build()
    assert case.rows("id") == [1, 2, 3]


EMAILS = select("id int, amt int, email text", (1, 1, "a@x"), (2, 1, "bad"), (3, 1, "worse"))
HAS_AT = expect("has_at", "email like '%@%'", "quarantine")


async def test_with_an_excluded_column_a_decision_needs_a_key(case):
    case.define(f"select amt, email from ({EMAILS}) as given", HAS_AT, meta={"quarantine_exclude": "email"})
    await case.build()
    for operation, arguments in [("accept", {}), ("correct", {"set": {"amt": 5}})]:
        assert "Set `quarantine_key`" in await case.refusal(operation, where="true", **arguments, **WHY)


async def test_with_a_key_it_applies_to_its_row_while_that_is_bad(case):
    case.define(EMAILS, HAS_AT, meta={"quarantine_exclude": "email", "quarantine_key": " ID "})
    await case.build()
    await case.operate("accept", where="id = 2", **WHY)
    await case.operate("discard", where="id = 3", **WHY)
    await case.build()
    assert (case.rows("email"), case.held("id")) == (["a@x", "bad"], [])
    case.offer(EMAILS.replace("worse", "c@x"))
    await case.build()
    assert case.rows("email") == ["a@x", "bad", "c@x"]


@pytest.mark.parametrize("cast", ["{{ sluice.try_cast('raw', 'decimal(10,2)') }}", None], ids=["known", "unknown"])
async def test_correcting_the_raw_text_corrects_what_is_cast_from_it(case, cast):
    value = cast or "case when raw not like '%,%' then cast(raw as decimal(10,2)) end"
    sql = f"select id, {value} as amount, raw from ({select('id int, raw text', (1, '1.00'), (2, '12,50'))}) as given"
    case.define(sql, expect("plain", "raw not like '%,%'", "quarantine"), meta={"quarantine_only": "raw"})
    await case.build()
    values = {"raw": "replace(raw, ',', '.')"}
    if not cast:
        assert "set amount too" in (await case.refusal("correct", where="true", set=values, **WHY)).lower()
    await case.operate("correct", where="true", set=values | ({} if cast else {"amount": 12.5}), **WHY)
    await case.build()
    assert case.rows() == [(1, 1), (2, 12.5)]


@pytest.mark.parametrize("config", [{}, MERGE], ids=["table", "merge"])
@pytest.mark.parametrize("other", [2, 3], ids=["equal", "unequal"])
async def test_discarded_duplicates_do_not_take_the_mended_row_with_them(case, config, other):
    case.define(amounts((1, 1), (2, 2), (2, other)), ONCE, **config)
    await case.build()
    await case.operate("discard", where="true", **WHY)
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([1], [])
    case.offer(amounts((1, 1), (2, 2)))
    await case.build()
    assert case.rows() == [(1, 1), (2, 2)]


async def test_a_discarded_duplicate_does_not_come_back_alone_to_replace_its_twin(case):
    case.define(amounts((1, 1), (2, 2), (2, 3)), ONCE, **MERGE)
    await case.build()
    await case.operate("discard", where="amt = 3", **WHY)
    for batch in [amounts(), amounts((2, 3))]:
        case.offer(batch)
        await case.build()
    assert case.rows() == [(1, 1), (2, 2)]


# Two values that differ, and the first again as it may be written.
TOLD_APART = {
    "databricks": {
        "variant": ["parse_json('\"12\"')", "parse_json('12')", "parse_json(' \"12\"')"],
        "instant": [f"timestamp '2024-11-03 {time}'" for time in ("06:30:00Z", "07:30:00Z", "01:30:00-05:00")],
        "map": [f"array(named_struct('m', map({items})))" for items in ("'a', 1, 'b', 2", "'a', 2", "'b', 2, 'a', 1")],
    },
    "duckdb": {
        "variant": ["cast('12' as variant)", "cast(12 as variant)", "cast('12' as variant)"],
        "instant": [f"timestamptz '2024-11-03 {time}'" for time in ("06:30:00Z", "07:30:00Z", "01:30:00-05:00")],
        "map": ["map {'a': 1, 'b': 2}", "map {'a': 2}", "map {'b': 2, 'a': 1}"],
    },
}


@pytest.mark.engines("duckdb", "databricks")
@pytest.mark.parametrize("kind", ["variant", "instant", "map"])
def test_a_value_has_one_text_and_shares_it_with_no_other(project, kind):
    first, other, again = TOLD_APART[project.engine.name][kind]

    def build(*values):
        rows = " union all ".join(f"select 1 as id, {value} as v" for value in values)
        rule = expect("never", "id > 1", "quarantine", error_if=">100%")
        project.model("held", rows, rule, pre_hook="set time zone 'America/Chicago'")
        project.dbt("run")

    build(first)
    project.dbt("run-operation", "sluice.discard", "--args", "{model: held, where: 'true', reason: Seen}")
    build(other, again)
    assert project.column("held__quarantine", "id") == [1]
    assert project.events("held", "write")[-1]["discarded_records"] == 1
