"""A rule means what its test means, or it is no rule and the run says so."""

from datetime import datetime

import pytest

from harness.declare import check, expect, select
from suite.shorthand import DELETE_INSERT, MERGE, STRICT, amounts, picking

OWN_TESTS = """
{% macro default__test_unique(model, column_name) %}
  select lower({{ column_name }}) as found from {{ model }} group by 1 having count(*) > 1
{% endmacro %}
{% macro default__test_accepted_values(model, column_name, values, quote=true) %}
  select * from {{ model }} where lower({{ column_name }}) not in ('{{ values | join("', '") }}')
{% endmacro %}
"""
EMAILS = select("email text", "a@x", "A@x")


@pytest.mark.engines("duckdb", "postgres")
def test_a_test_whose_macro_the_project_has_replaced_runs_that_macro(project):
    project.write("macros/own.sql", OWN_TESTS)
    project.model("strict", EMAILS, check("unique", "once", "fail", column_name="email"))
    default = {"meta": {"default_on_violation": "drop"}}
    project.model(
        "lenient", EMAILS, check("accepted_values", "known", None, default, column_name="email", values=["a@x"])
    )
    project.dbt("build", failed={"strict": "error"})
    assert project.column("lenient", "email") == ["A@x", "a@x"]
    project.model("strict", EMAILS, check("unique", "once", "quarantine", column_name="email"))
    assert "default__test_unique has changed what it means" in project.dbt("build", ok=False).output


@pytest.mark.engines("duckdb", "postgres", "databricks")
@pytest.mark.parametrize("form", ["quoted", "nested", "last"])
async def test_a_condition_runs_as_it_was_written(case, form):
    quoted = "r'a/*x*/b'" if case.engine == "databricks" else "$q$a/*x*/b$q$"
    condition = {
        "quoted": f"s <> {quoted}",
        "nested": "s /* one /* it's two */ and false */ <> 'a/*x*/b'",
        "last": "s <> 'a/*x*/b'; -- it's the last",
    }[form]
    case.define(
        select("s text", "a/*x*/b", "ok"),
        expect("plain", condition, "drop"),
        post_hook="{{ sluice.apply_constraints() }}",
    )
    await case.build()
    assert case.rows() == ["ok"] and case.refuses("'a/*x*/b'")


@pytest.mark.engines("duckdb", "postgres")
def test_a_retry_remembers_the_batches_that_went_through(project):
    rows = [(1, 1, datetime(2024, 1, 1)), (2, -2, datetime(2024, 1, 1)), (3, 3, datetime(2024, 1, 2))]
    project.model("raw", select("id int, amt int, ts timestamp", *rows), event_time="ts")
    batches = {"incremental_strategy": "microbatch", "event_time": "ts", "batch_size": "day", "begin": "2024-01-01"}
    config = {
        "materialized": "incremental",
        **batches,
        **({"unique_key": "id"} if project.engine.name == "postgres" else {}),
    }
    project.model("events", "select * from {{ ref('raw') }}", STRICT, expect("stop", "amt < 3", "fail"), **config)
    project.dbt("build", "--event-time-start", "2024-01-01", "--event-time-end", "2024-01-03", ok=None)
    project.query("update @raw set amt = 1 where id = 3")
    assert project.dbt("retry").verdict("positive") == project.dbt("test").verdict("positive") == ("warn", 1)
    assert project.column("events", "id") == [1, 3]


@pytest.mark.engines("duckdb")
def test_a_version_0_is_refused_by_name(project):
    for version in (0, 1):
        project.write(f"models/orders_v{version}.sql", amounts((1, 1), (2, -2)))
    project.write(
        "models/orders.yml", {"models": [{"name": "orders", "data_tests": [STRICT], "versions": [{"v": 0}, {"v": 1}]}]}
    )
    output = project.dbt("run", ok=False).output
    assert "orders: dbt aims the tests of its version 0" in output and not project.relations()
    assert "> in macro" not in output


async def test_an_older_good_row_does_not_release_a_newer_held_one(case):
    for rows in [[(9, 1, 1), (1, -5, 9)], [(1, 5, 3)]]:
        timed = ((key, amt, datetime(2024, 1, day)) for key, amt, day in rows)
        case.define(select("id int, amt int, ts timestamp", *timed), STRICT, event_time="ts", **MERGE)
        await case.build()
    assert case.held("amt") == [-5]
    await case.operate("correct", where="true", set={"amt": 6}, reason="Sign slip")
    await case.build()
    assert case.held("amt") == [-5] and case.rows("id, amt") == [(1, 5), (9, 1)]
    case.offer(select("id int, amt int, ts timestamp"))
    await case.build()
    assert case.held("amt") == [] and case.rows("id, amt") == [(1, 6), (9, 1)]


@pytest.mark.engines("duckdb", "postgres", "databricks", "snowflake")
async def test_the_run_says_when_an_earlier_version_goes_with_its_group(case):
    for amt in (5, -5):
        rows = select("day int, line int, amt int", (1, 1, 5), (1, 2, amt), (2 + abs(amt - 5), 1, amt))
        case.define(rows, STRICT, **DELETE_INSERT | {"unique_key": "day"})
        outcome = await case.build()
    assert "any earlier version of 1 withheld row goes too" in outcome.said


async def test_a_row_that_was_worked_out_without_its_parent_is_worked_out_again(case):
    customers = case.other("customers")
    orders = f"({select('id int, customer int', (1, 1), (2, 2))}) as orders"
    joined = f"select orders.*, region from {orders} left join {customers.sql} as parents on customer = parents.id"
    known = check("relationships", "known", "quarantine", column_name="customer", to=customers.ref, field="id")
    customers.define(select("id int, region text", (1, "north")))
    case.define(picking(joined, "false"), known, **MERGE)
    await case.build()
    customers.offer(select("id int, region text", (1, "north"), (2, "south")))
    assert "sluice.held_keys" in (await case.build(sluice_replay=True)).said and case.held("id") == [2]
    case.offer(picking(joined, "id in {{ sluice.held_keys('id') }}"))
    await case.build()
    assert (case.rows("id, region"), case.held("id")) == ([(1, "north"), (2, "south")], [])


async def test_stored_failures_leave_out_the_waived_rows(case):
    stored = expect("positive", "amt > 0", "quarantine", store_failures=True, alias=f"{case.name}_failures")
    case.define(amounts((1, 1), (2, -2), (3, -3)), stored)
    await case.build()
    await case.operate("accept", where="id = 2", reason="A refund")
    await case.build()
    assert case.project.query(f"select id from {case.project.schema}_dbt_test__audit.{case.name}_failures") == [
        {"id": 3}
    ]
