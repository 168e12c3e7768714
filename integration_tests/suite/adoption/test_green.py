"""Projects whose tests pass, which a default or shadow must leave as they are."""

from datetime import datetime

import pytest

from harness.declare import Sql, check, expect, select
from suite.shorthand import APPEND, MERGE, amounts

DEFAULT = {"meta": {"default_on_violation": "quarantine"}}
SHADOW = {"meta": {"default_on_violation": "quarantine", "shadow": True}}
BATCHES = {"materialized": "incremental", "incremental_strategy": "microbatch", "event_time": "ts", "batch_size": "day"}
TWO_DAYS = ["--event-time-start", "2024-01-01", "--event-time-end", "2024-01-03"]


@pytest.mark.engines("postgres")
def test_a_view_is_not_tied_to_a_table_that_it_does_not_read(project):
    project.model("customers", select("id int", 1))
    project.model("orders", "select id as customer from {{ ref('customers') }}")
    known = {"column_name": "customer", "to": "ref('customers')", "field": "id"}
    project.model(
        "shown",
        "select * from {{ ref('orders') }}",
        check("relationships", "known", None, DEFAULT, **known),
        materialized="view",
    )
    project.dbt("build")
    project.dbt("run", "--select", "customers")
    assert project.rows("shown") == [(1,)]
    project.model(
        "shown",
        "select * from {{ ref('orders') }}",
        check("relationships", "known", "drop", **known),
        materialized="view",
    )
    assert "would then drop the view whenever customers is built" in project.dbt("run", ok=False).output


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("config", [DEFAULT, {"meta": {"on_violation": "quarantine"}}], ids=["default", "declared"])
def test_a_microbatch_keeps_a_row_that_moves_to_another_day_in_any_zone(project, config):
    project.output["settings"] = {"TimeZone": "America/Chicago"}
    project.write("profiles.yml", {"shop": {"target": "test", "outputs": {"test": project.output}}})
    once = check("unique", "once", None, config, column_name="id")
    project.model("events", "select * from {{ ref('raw') }}", once, begin="2024-01-01", **BATCHES)
    for days in [(1, 2), (1, 2), (2, 1)]:
        rows = [(key, Sql(f"'2024-01-0{day} 01:00:00Z'")) for key, day in enumerate(days)]
        project.model("raw", select("id int, ts timestamptz", *rows), event_time="ts")
        assert project.dbt("build", *TWO_DAYS).verdict("once") == ("pass", 0)
        assert project.column("events", "id") == [0, 1]


async def test_a_column_that_a_merge_does_not_update_is_not_judged(case):
    tests = [check("not_null", name, None, DEFAULT, column_name=name) for name in ("created", "amt")]
    for row in [(1, 1, 1), (1, 2, None)]:
        case.define(select("id int, amt int, created int", row), *tests, merge_exclude_columns=["created"], **MERGE)
        await case.build()
    assert (case.rows(), {rule["name"] for rule in case.events("rule")}) == ([(1, 2, 1)], {"amt"})


@pytest.mark.engines("duckdb", "postgres")
async def test_a_hook_that_may_change_rows_leaves_the_tests_ordinary(case):
    removing = "delete from {{ relation }} as old where amt < (select max(amt) from {{ relation }} where id = old.id)"
    case.project.write("macros/latest.sql", f"{{% macro keep_latest(relation) %}}{removing}{{% endmacro %}}")
    for row in [(1, 1), (1, 2)]:
        case.define(
            amounts(row),
            check("unique", "once", None, DEFAULT, column_name="id"),
            post_hook="{{ keep_latest(this) }}",
            **APPEND,
        )
        await case.build()
    assert case.rows() == [(1, 2)]


@pytest.mark.engines("duckdb", "postgres")
async def test_a_hook_on_the_list_does_not(case):
    case.define(
        amounts((1, 1), (None, 1)),
        check("not_null", "given", None, DEFAULT, column_name="id"),
        post_hook="analyze {{ this }}",
    )
    await case.build()
    assert case.rows("id") == [1]


async def test_a_window_over_the_table_is_not_applied_to_a_batch(case):
    shares = expect("shares", "sum(pct) over (partition by g) = 100", **DEFAULT)
    for rows in [[(1, 1, 40), (2, 1, 60)], [(1, 2, 100), (3, 1, 40)]]:
        case.define(select("id int, g int, pct int", *rows), shares, **MERGE)
        await case.build()
    assert case.rows("id, g") == [(1, 2), (2, 1), (3, 1)]


async def test_a_row_that_the_thresholds_tolerate_stays(case):
    tolerant = check("not_null", "given", None, {**DEFAULT, "warn_if": ">5", "error_if": ">10"}, column_name="amt")
    case.define(amounts((1, 1), (2, None)), tolerant)
    assert (await case.build()).verdict("given")[0] == "pass" and case.rows("id") == [1, 2]


@pytest.mark.parametrize("test", ["relationships", "unique", "accepted_values", "whole", "arithmetic"])
async def test_shadow_fails_no_model_with_a_test_that_throws(case, test):
    parents = case.other("parents")
    parents.define(select("id int", 1))
    case.project.write(
        "macros/sums.sql", "{% test sums(model) %} select sum(cast(id as int)) as n from {{ model }} {% endtest %}"
    )
    throwing = {
        "relationships": check(test, "throws", None, SHADOW, column_name="id", to=parents.ref, field="id"),
        "unique": check(test, "throws", None, SHADOW, column_name="cast(id as int)"),
        "accepted_values": check(test, "throws", None, SHADOW, column_name="id", values=[1], quote=False),
        "whole": check("sums", "throws", "fail", {"meta": {"shadow": True}}),
        "arithmetic": expect("throws", "cast(id as int) + 1 > 0", "drop", meta={"shadow": True}),
    }[test]
    sound = check("accepted_values", "sound", None, SHADOW, column_name="id", values=["1"])
    case.define(f"-- depends_on: {parents.sql}\n{select('id text', '1', 'n/a')}", throwing, sound)
    outcome = await case.dbt("run")
    assert (case.rows(), [rule["name"] for rule in case.events("rule")]) == (["1", "n/a"], ["sound"])
    assert "rule throws: it is not applied" in outcome.said


@pytest.mark.engines("duckdb", "postgres")
async def test_a_view_keeps_the_order_of_its_rows(case):
    rows = select("id int, ts timestamp", *((key * 7 % 50, datetime(2024, 1, 1)) for key in range(50)))
    case.define(rows, check("unique", "once", None, DEFAULT, column_name="id"), materialized="view")
    await case.build()
    assert [row["id"] for row in case.project.query(f"select id from @{case.name}")] == [
        key * 7 % 50 for key in range(50)
    ]


@pytest.mark.engines("duckdb")
def test_a_warning_that_counts_distinct_values_stays_silent(project):
    project.configure(data_tests={"+meta": {"default_on_violation": "quarantine"}})
    tolerant = {"severity": "warn", "warn_if": ">2"}
    project.model("codes", select("code text", *"aaaa"), check("unique", "once", None, tolerant, column_name="code"))
    assert project.dbt("build").status("once") == "pass"


@pytest.mark.engines("duckdb")
def test_a_view_has_only_its_own_columns_when_a_rule_is_left_out(project):
    project.configure(data_tests={"+meta": {"default_on_violation": "drop"}})
    project.model("parents", select("id text", "1"))
    tests = [
        check("relationships", "known", column_name="id", to="ref('parents')", field="id"),
        check("not_null", "given", column_name="id"),
    ]
    project.model("shown", "select cast(id as int) as id from {{ ref('parents') }}", *tests, materialized="view")
    assert "rule known: it is not applied before this write" in project.dbt("build").output
    assert project.query("select * from @shown") == [{"id": 1}]


@pytest.mark.parametrize("kind", ["view", "table", "append", "merge"])
async def test_a_default_enforces_the_everyday_tests(case, kind):
    parent, default = case.other("parent"), {"meta": {"default_on_violation": "quarantine"}}
    parent.define(select("id int", 1))
    rows = [(1, 1, "a"), (2, 9, "a"), (3, 1, "z"), (None, 1, "a"), (5, 1, "a"), (5, 1, "b")]
    tests = [
        check("relationships", f"{case.name}_known", None, default, column_name="parent", to=parent.ref, field="id"),
        check("accepted_values", f"{case.name}_listed", None, default, column_name="code", values=["a", "b"]),
        check("not_null", f"{case.name}_given", None, default, column_name="id"),
        check("unique", f"{case.name}_once", None, default, column_name="id"),
    ]
    config = {"append": APPEND, "merge": MERGE}.get(kind, {"materialized": kind})
    source = select("id int, parent int, code text", *rows)
    case.define(f"select * from ({source}) as given where exists (select 1 from {parent.sql})", *tests, **config)
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([1], [None, 2, 3, 5, 5])
