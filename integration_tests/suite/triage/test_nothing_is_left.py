"""A value that is excluded or erased is nowhere that sluice has put it."""

import json

import pytest

from harness.declare import check, expect, select
from harness.operations import operate
from suite.shorthand import MERGE, STRICT
from suite.triage.refusing import refuse_drops

COLUMNS = "id int, amt int, email text"
LEAVING = "leaving@example.com"
ROWS = select(COLUMNS, (1, 1, "a@example.com"), (2, -2, LEAVING), (3, -3, "c@example.com"))
ERASE = {"where": f"email = '{LEAVING}'", "reason": "Request 17"}
EXCLUDING = {"meta": {"quarantine_exclude": "email"}}


@pytest.mark.engines("duckdb")
async def test_the_statistics_of_a_table_do_not_have_a_withheld_value(case):
    case.define(
        select("id int, salary int", (1, 10), (-2, 987654)),
        expect("has_id", "id > 0", "drop"),
        meta={"quarantine_exclude": "salary"},
    )
    await case.build()
    assert "987654" not in str(case.project.query(f"select stats(salary) as found from @{case.name}"))


async def test_erase_finds_the_quarantine_of_an_earlier_alias(case):
    case.define(ROWS, STRICT)
    await case.build()
    case.define(ROWS, STRICT, alias=f"{case.name}_v2")
    assert "erased 1 row" in (await case.operate("erase", **ERASE)).text
    assert case.held("id") == [3]


async def test_erase_does_not_deny_what_a_view_shows(case):
    case.define(ROWS, STRICT, materialized="view")
    await case.build()
    assert "is a view, and shows 1 matching row" in await case.refusal("erase", **ERASE)


@pytest.mark.parametrize("where", [ERASE["where"], "id = 2"])
def test_erase_reaches_the_metrics_and_the_stored_failures(project, where):
    stored = {"store_failures": True, "severity": "warn"}
    tests = [
        expect("positive", "amt > 0", "quarantine", store_failures=True),
        check("accepted_values", "listed", None, stored, column_name="email", values=["b@example.com"]),
        check("sluice.expect_usual", "by_person", "warn", metric="row_count", group_by="email"),
    ]
    project.model("orders", ROWS.replace("-2", "2") + f" union all {select(COLUMNS, (2, -2, LEAVING))}", *tests)
    project.dbt("build")
    audit = f"{project.schema}_dbt_test__audit"

    def kept():
        tables = ["@orders__metrics", "@orders__quarantine", f"{audit}.positive", f"{audit}.listed"]
        return [str(project.query(f"select * from {table}")) for table in tables]

    assert all(LEAVING in rows for rows in kept())
    (said,) = operate(project, ("erase", {"model": "orders", "where": where, "reason": "Request 17"}))
    assert said.ok and all(LEAVING not in rows and "example.com" in rows for rows in kept()), said.text


async def test_a_column_that_the_model_has_lost_can_be_excluded(case):
    case.define(ROWS, STRICT, **MERGE)
    await case.build()
    await case.operate("discard", where="id = 2", reason="A test")
    case.define(f"select id, amt from ({ROWS}) as given", STRICT, **EXCLUDING, **MERGE)
    for _ in range(2):
        await case.build("--full-refresh")
    assert "email" not in case.columns("__decisions") and case.held("id") == [3]


@pytest.mark.parametrize("rules", [[expect("positive", "amt > 0 and id > 1", "fail")], []], ids=["blocked", "no_rule"])
async def test_a_new_exclusion_holds_whatever_becomes_of_the_write(case, rules):
    case.define(ROWS, STRICT, **MERGE)
    await case.build()
    case.define(ROWS, *rules, **EXCLUDING, **MERGE)
    await case.build(ok=not rules)
    assert "email" not in case.columns("__quarantine")


async def test_evict_destroys_no_excluded_value(case):
    case.define(ROWS, **MERGE)
    await case.build()
    case.define(ROWS, STRICT, **EXCLUDING, **MERGE)
    assert "would destroy" in await case.refusal("evict", reason="New rule")
    assert case.rows("id") == [1, 2, 3]


@pytest.mark.engines("databricks")
def test_erase_copies_no_value_into_a_stage(project):
    """Unity Catalog can bring a dropped table back. Here the drop fails, so that the stage can be read."""
    project.model("orders", ROWS, STRICT)
    project.dbt("run")
    arguments = json.dumps({"model": "orders", **ERASE})
    output = project.start("run-operation", "sluice.erase", "--args", arguments, before=refuse_drops).wait().output
    assert "Refused" in output, output
    stages = [name for name in project.relations() if "_changes_" in name]
    assert [LEAVING in str(project.query(f"select * from @{name}")) for name in stages] == [False]
