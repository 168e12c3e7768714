"""`release_stamp` lets a filter on a load time take in late rows."""

from datetime import datetime

import pytest

from harness.declare import select
from suite.pipeline.stepping import NEWER, OR_HELD, build_only, named_behind
from suite.shorthand import APPEND, DELETE_INSERT, LOOSE, MERGE, STRICT, picking

STAMPED = {"meta": {"release_stamp": "loaded_at"}}
LOADED = datetime(2024, 6, 1)
WRITES = {"table": ({}, "true"), "merge": (MERGE, NEWER), "lookback": (MERGE, "true"), "append": (APPEND, OR_HELD)}


def loads(amount):
    return select("id int, amt int, ts int, loaded_at timestamp", (1, amount, 1, LOADED), (2, 2, 2, LOADED))


def large_child(case):
    child, later = case.other("child"), "loaded_at > (select max(loaded_at) from {{ this }})"
    child.define(picking(f"select * from {case.sql}", later), **APPEND, meta={"reads_late_rows": True})
    return child


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("freed_by", ["decision", "rule"])
async def test_a_late_row_reaches_a_child_once_whenever_that_is_built(case, write, freed_by):
    (config, condition), child = WRITES[write], large_child(case)
    case.define(picking(loads(-1), condition), STRICT, **config, **STAMPED)
    await case.build()
    if freed_by == "decision":
        await case.operate("accept", where="id = 1", reason="A refund")
    else:
        case.define(picking(loads(-1), condition), LOOSE, **config, **STAMPED)
    assert not named_behind(await build_only(case, case, sluice_replay=True))
    await build_only(case, case)
    await case.build()
    await case.build()
    assert child.rows("id") == [1, 2] and case.held("id") == []
    assert [year > 2024 for _, year in case.rows("id, extract(year from loaded_at)")] == [True, False]


@pytest.mark.parametrize("config", [{}, DELETE_INSERT | {"unique_key": "order_id"}], ids=["table", "by_order"])
@pytest.mark.engines("duckdb", "postgres", "databricks", "snowflake")
async def test_a_row_that_is_mended_at_its_source_is_stamped_and_its_published_sibling_is_not(case, config):
    child = large_child(case)
    case.define(f"select *, 10 as order_id from ({loads(-1)}) as given", STRICT, **config, **STAMPED)
    await case.build()
    case.offer(f"select *, 10 as order_id from ({loads(1)}) as given")
    await build_only(case, case)
    await case.build()
    assert child.rows("id") == [1, 2]


async def test_a_load_time_of_the_run_is_renewed_for_a_row_from_the_quarantine(case):
    child, rows = large_child(case), "select id, amt, ts, {{ dbt.current_timestamp() }} as loaded_at"
    case.define(picking(f"{rows} from ({loads(-1)}) as given", NEWER), STRICT, **APPEND, **STAMPED)
    await case.build()
    await case.operate("correct", where="id = 1", set={"amt": "1"}, reason="A sign slipped")
    await case.build()
    assert child.rows("id, amt") == [(1, 1), (2, 2)]


@pytest.mark.parametrize(("column", "problem"), [("amt", "Name a timestamp"), ("stamp", "is not a column")])
async def test_a_wrong_column_stops_the_write(case, column, problem):
    case.define(loads(1), STRICT, meta={"release_stamp": column})
    assert problem in (await case.build(ok=False)).message and "" not in case.relations()
