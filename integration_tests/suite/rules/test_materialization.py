"""With `sluice.test_materialization()`, a test whose result the gate knows sends no SQL. The oracle is the same project
without it."""

import re

import pytest

from harness.declare import TEST_MATERIALIZATION, check, expect, select
from harness.statements import names_of_sending_tests
from suite.shorthand import APPEND, amounts

ORDERS = select("id int, customer int, amt int", (1, 1, 5), (2, 9, 5), (3, 1, -5), (4, 1, -6), (5, 1, 500))
WRAPPER = """
{% macro noting() %}
  {% do log('handed on: ' ~ model.name, info=true) %}
  {{ return(dbt.materialization_test_default()) }}
{% endmacro %}
"""
# The gate settles these, and the others have to look at the table.
KNOWN = {"given", "once", "positive", "small", "of_a_table", "in_the_view", "surveyed"}
UNKNOWN = {"of_a_view", "by_the_clock", "beside_the_view", "hooked", "ordinary", "failing"}


def has_parent(name, parent, action="quarantine"):
    return check("relationships", name, action, column_name="customer", to=f"ref('{parent}')", field="id")


def define(project):
    project.model("customers", select("id int", 1))
    project.model("active", "select * from {{ ref('customers') }}", materialized="view")
    project.model(
        "orders",
        f"-- depends_on: {{{{ ref('active') }}}}\n{ORDERS}",
        check("not_null", "given", "fail", column_name="id"),
        check("unique", "once", "drop", column_name="id"),
        expect("positive", "amt > 0", "quarantine"),
        expect("small", "amt < 100", "warn"),
        expect("by_the_clock", "current_date > date '2000-01-01'", "drop"),
        has_parent("of_a_table", "customers"),
        has_parent("of_a_view", "active"),
        expect("ordinary", "amt > 0"),
        expect("failing", "amt > 5"),
    )
    in_view = [expect("in_the_view", "amt > 0", "drop"), expect("beside_the_view", "amt > 1", "warn")]
    project.model("shown", amounts((1, 1), (2, -2)), *in_view, materialized="view")
    project.model("appended", amounts((1, 1)), expect("surveyed", "amt > 0", "drop"), **APPEND)
    spoil = "insert into {{ this }} values (2, -2)"
    project.model("spoilt", amounts((1, 1)), expect("hooked", "amt > 0", "drop"), post_hook=spoil)


def verdicts(run):
    return {name: run.verdict(name) for name in KNOWN | UNKNOWN}


@pytest.fixture(scope="module")
def shop(new_project):
    """The project with the materialization, and the results that it had without."""
    project = new_project()
    define(project)
    project.dbt("run", "--select", "appended")
    without = verdicts(project.dbt("build", failed={"failing": "fail"}))
    project.write("macros/test.sql", TEST_MATERIALIZATION)
    return project, without


def test_a_known_result_takes_no_query_and_is_the_same(shop):
    project, without = shop
    run = project.dbt("build", failed={"failing": "fail"})
    assert verdicts(run) == without
    assert [run.verdict(name) for name in ("given", "positive", "small", "of_a_table", "hooked")] == [
        ("pass", 0),
        ("warn", 2),
        ("warn", 1),
        ("warn", 1),
        ("warn", 1),
    ]
    assert names_of_sending_tests(project.debug_log()) == UNKNOWN


@pytest.mark.engines("duckdb", "postgres")
def test_failures_are_stored_all_the_same(shop):
    project, without = shop
    assert verdicts(project.dbt("build", "--store-failures", failed={"failing": "fail"})) == without
    stored = project.engine.query(project.output, f"select id from {project.schema}_dbt_test__audit.positive")
    assert sorted(row["id"] for row in stored) == [3, 4]


@pytest.mark.engines("duckdb")
def test_a_later_run_of_the_tests_looks_at_the_table(shop):
    project, _ = shop
    project.dbt("run")
    project.query("insert into @orders values (null, 1, 5)")
    assert project.dbt("test", "--select", "given", failed={"given": "fail"}).verdict("given") == ("fail", 1)


@pytest.mark.engines("duckdb")
def test_the_other_tests_go_to_the_materialization_that_is_given(project):
    define(project)
    project.write(
        "macros/test.sql", WRAPPER + TEST_MATERIALIZATION.replace("materialization()", "materialization(noting)")
    )
    project.dbt("run", "--select", "appended")
    run = project.dbt("build", failed={"failing": "fail"})
    assert set(re.findall(r"handed on: (\w+)", run.output)) == UNKNOWN


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("given", ["elementary_is_missing", "'dbt'"])
def test_what_is_no_materialization_is_refused(project, given):
    project.model("orders", amounts((1, 1)), expect("positive", "amt > 0", "drop"))
    project.write("macros/test.sql", TEST_MATERIALIZATION.replace("materialization()", f"materialization({given})"))
    assert "without brackets" in project.dbt("build", failed={"positive": "error"}).message("positive")


@pytest.mark.engines("duckdb", "postgres", "databricks")
async def test_a_row_whose_parent_was_withheld_from_the_same_model_is_found(case):
    own_parent = check("relationships", "has_boss", "drop", column_name="boss", to=case.ref, field="id")
    case.define(
        select("id int, boss int, pay int", (1, None, -1), (2, 1, 5)), own_parent, expect("paid", "pay > 0", "drop")
    )
    assert (await case.build()).verdict("has_boss") == ("warn", 1)
