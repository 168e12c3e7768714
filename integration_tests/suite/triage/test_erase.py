"""A person's rows leave every copy, and the record of that has none of their values."""

import hashlib

import pytest

from harness.declare import expect, select
from harness.tables import create
from suite.shorthand import MERGE, STRICT

COLUMNS = "id int, amt int, email text"
LEAVING, STAYING = "leaving@example.com", "staying@example.com"
ERASE = {"where": f"email = '{LEAVING}'", "reason": "Request 17"}
SMALL = expect("small", "amt < 100", "fail")


def all_that_is_kept(case):
    return str([case.project.query(f"select * from @{case.name}{suffix}") for suffix in case.relations() - {""}])


@pytest.mark.may_be_empty
async def test_rows_leave_the_quarantine_the_blocked_rows_and_the_decisions(case):
    rows = [(1, -1, LEAVING), (2, -2, LEAVING), (3, -3, STAYING), (4, -4, "a slip"), (5, -5, STAYING)]
    case.define(select(COLUMNS, *rows), STRICT, SMALL, **MERGE)
    await case.build()
    await case.operate("discard", where="id in (2, 5)", reason="Tests")
    await case.operate("correct", where="id = 4", set={"email": f"'{LEAVING}'"}, reason="Asked")
    case.offer(select(COLUMNS, (6, 600, LEAVING), (7, 700, STAYING)))
    await case.build(ok=False)

    assert "5 rows (2 in" in (await case.operate("erase", dry_run=True, **ERASE)).text
    assert LEAVING in all_that_is_kept(case)
    said = await case.operate("erase", **ERASE)
    assert LEAVING not in all_that_is_kept(case) + said.text
    assert (case.held("id"), case.blocked("id")) == ([3], [7])
    assert case.decided("id, _sluice_decision, _sluice_erased") == [(None, "erase", 5), (5, "discard", None)]
    assert ("time travel" in said.text.lower()) == (case.engine not in ("duckdb", "postgres"))
    assert ("VACUUM" in said.text) == (case.engine == "databricks")
    assert "matches no row" in (await case.operate("erase", **ERASE)).text


@pytest.mark.may_be_empty
async def test_the_first_record_can_be_an_erasure(case):
    case.define(select(COLUMNS, (1, -1, LEAVING), (3, -3, STAYING)), STRICT, **MERGE)
    await case.build()
    await case.operate("erase", **ERASE)
    await case.operate("accept", where="true", reason="A refund")
    case.offer(select(COLUMNS))
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([3], [])
    await case.operate("erase", where="true", reason="All of it")
    assert case.decided("_sluice_decision, _sluice_erased") == [("erase", 1), ("erase", 1)]


@pytest.mark.engines("databricks", "snowflake", "bigquery")
@pytest.mark.may_be_empty
async def test_a_stage_that_a_killed_run_left_goes_too(case):
    case.define(select(COLUMNS, (3, -3, STAYING)), STRICT, **MERGE)
    await case.build()
    stage = f"{case.name}__sluice_offered_{hashlib.md5(case.name.encode()).hexdigest()[:6]}"
    create(case.project, stage, {"email": "text"}, [{"email": LEAVING}])
    assert "a build of it is running" in await case.refusal("evict", reason="New rule")
    assert "left behind are dropped" in (await case.operate("erase", **ERASE)).text
    assert LEAVING not in all_that_is_kept(case)


@pytest.mark.may_be_empty
async def test_a_row_is_found_by_two_corrections_together_and_by_a_newly_excluded_column(case):
    rows = select(COLUMNS, (1, -1, "a slip"), (2, -2, STAYING), (3, -3, LEAVING))
    case.define(rows, STRICT, **MERGE)
    await case.build()
    await case.operate("correct", where="id = 1", set={"id": 7}, reason="Asked")
    await case.operate("correct", where="id = 1", set={"amt": 70}, reason="Asked")
    await case.operate("discard", where="id = 3", reason="A test")
    await case.operate("erase", where="id = 7 and amt = 70", reason="Request 18")
    case.define(rows, STRICT, meta={"quarantine_exclude": ["email"]}, **MERGE)
    await case.operate("erase", **ERASE)
    assert (case.held("id"), case.decided("id, _sluice_erased")) == ([2], [(None, 1), (None, 3)])
