"""`withhold_together` holds the rows of a group with its bad one, and they return together."""

import pytest

from harness.declare import expect, select
from suite.pipeline.stepping import NEWER
from suite.shorthand import APPEND, DELETE_INSERT, LOOSE, MERGE, STRICT, picking

TOGETHER = {"meta": {"withhold_together": "order_id"}}
ALONG = ["withhold_together"]
ORDER = [(1, 10, 1, 1), (2, 10, -2, 1), (3, 10, 3, 1)]
OTHER = (9, 11, 9, 5)
WRITES = {
    "table": ({}, "true"),
    "merge": (MERGE, NEWER),
    "append": (APPEND, NEWER),
    "by_order": (DELETE_INSERT | {"unique_key": "order_id"}, NEWER),
    "lookback": (MERGE, "true"),
    "anti_join": (APPEND, "id not in (select id from {{ this }})"),
    "held_keys": (MERGE, NEWER + " or order_id in {{ sluice.held_keys('order_id') }}"),
}
EACH_WRITE = pytest.mark.parametrize("write", WRITES)


def define(case, write, *rows, rules=(STRICT,)):
    config, condition = WRITES["merge" if (case.engine, write) == ("bigquery", "by_order") else write]
    case.define(
        picking(select("id int, order_id int, amt int, ts int", *rows), condition), *rules, **config, **TOGETHER
    )


@EACH_WRITE
async def test_the_group_returns_when_its_last_bad_row_is_freed(case, write):
    define(case, write, *ORDER, (4, 10, -4, 1), OTHER)
    await case.build()
    assert case.held("id, _sluice_rules") == [(1, ALONG), (2, ["positive"]), (3, ALONG), (4, ["positive"])]
    await case.operate("correct", where="id = 2", set={"amt": "2"}, reason="A sign slipped")
    await case.build()
    assert (case.rows("id"), case.held("id, amt")) == ([9], [(1, 1), (2, -2), (3, 3), (4, -4)])

    await case.operate("accept", where="id = 4", reason="A refund")
    await case.build()
    assert (case.rows("id, amt"), case.held("id")) == ([(1, 1), (2, 2), (3, 3), (4, -4), (9, 9)], [])
    assert case.events("write")[-1]["released_records"] == 4
    await case.build()
    assert case.rows("id") == [1, 2, 3, 4, 9]


@EACH_WRITE
async def test_a_discard_leaves_the_others_until_a_person_decides(case, write):
    define(case, write, *ORDER, OTHER)
    await case.build()
    await case.operate("discard", where="id = 2", reason="Never ordered")
    await case.build(sluice_replay=True)
    assert (case.rows("id"), case.held("id")) == ([9], [1, 3])
    await case.operate("accept", where="order_id = 10", reason="The rest stands")
    await case.build()
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([1, 3, 9], [])


@pytest.mark.parametrize("write", ["merge", "append", "by_order"])
async def test_a_replay_frees_all_of_a_group_or_none(case, write):
    define(case, write, *ORDER, OTHER)
    await case.build()
    await case.build(sluice_replay=True)
    assert case.held("id, _sluice_rules") == [(1, ALONG), (2, ["positive"]), (3, ALONG)]
    define(case, write, *ORDER, OTHER, rules=[LOOSE])
    await case.build(sluice_replay=True)
    assert (case.rows("id"), case.held("id")) == ([1, 2, 3, 9], [])


@pytest.mark.parametrize("write", ["table", "merge", "lookback", "anti_join", "held_keys"])
async def test_a_row_that_is_mended_at_its_source_brings_the_others(case, write):
    define(case, write, *ORDER, OTHER)
    await case.build()
    define(case, write, ORDER[0], (2, 10, 2, 6), ORDER[2], OTHER)
    await case.build()
    assert case.rows("id") == [1, 2, 3, 9]
    assert case.held("id") == ([2] if write == "anti_join" else [])


async def test_a_row_that_is_offered_again_without_the_bad_one_stays(case):
    define(case, "lookback", *ORDER, OTHER)
    await case.build()
    define(case, "lookback", ORDER[0], (5, 10, 5, 6))
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([5, 9], [1, 2, 3])


async def test_null_groups_with_nothing_and_a_list_takes_all_its_columns(case):
    rows = select(
        "id int, shop int, order_id int, amt int", (1, 1, 7, -1), (2, 1, 7, 2), (3, 2, 7, 3), (4, 1, None, -4)
    )
    sql = f"{rows} union all select 5, 1, null, 5"
    case.define(sql, STRICT, meta={"withhold_together": ["Shop", " order_id"]})
    outcome = await case.build()
    assert (case.rows("id"), case.held("id")) == ([3, 5], [1, 2, 4])
    assert outcome.verdict("positive") == ("warn", 2) and case.writes() == [("written", 5, 2, 3, 3, 0)]


async def test_the_others_of_a_dropped_row_are_kept_with_their_warnings(case):
    define(case, "table", *ORDER, OTHER, rules=[expect("paid", "amt > 0", "drop"), expect("small", "amt <> 3", "warn")])
    await case.build()
    assert case.held("id, _sluice_rules") == [(1, ALONG), (3, ["small", *ALONG])]


@pytest.mark.parametrize("write", ["merge", "append", "lookback", "anti_join"])
async def test_the_others_of_a_dropped_row_wait_for_it(case, write):
    dropping = [expect("paid", "amt > 0", "drop")]
    define(case, write, *ORDER, OTHER, rules=dropping)
    await case.build()
    define(case, write, ORDER[0], ORDER[2], OTHER, rules=dropping)
    await case.build(sluice_replay=True)
    assert (case.rows("id"), case.held("id")) == ([9], [1, 3])
    define(case, write, ORDER[0], (2, 10, 2, 6), ORDER[2], OTHER, rules=dropping)
    await case.build(sluice_replay=True)
    assert (case.rows("id"), case.held("id")) == ([1, 2, 3, 9], [])


async def test_a_row_that_goes_with_another_still_blocks_the_write(case):
    define(case, "table", *ORDER, OTHER, rules=[STRICT, expect("small", "amt <> 3", "fail")])
    assert "rule small" in (await case.build(ok=False)).message


async def test_a_snapshot_records_all_of_a_group_or_none(case):
    rows = select("id int, order_id int, amt int, ts int", *ORDER, OTHER)
    case.define_snapshot(rows, STRICT, unique_key="id", strategy="check", check_cols="all", **TOGETHER)
    await case.build()
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([9], [1, 2, 3])
    await case.operate("accept", where="id = 2", reason="A refund")
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([1, 2, 3, 9], [])


async def test_a_wrong_column_stops_the_write(case):
    case.define(select("id int, amt int", (1, 1)), STRICT, **TOGETHER)
    assert "`withhold_together` has order_id, which is not a column" in (await case.build(ok=False)).message
    assert "" not in case.relations()
