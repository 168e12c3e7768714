"""`broken_rules` on every engine."""

import pytest

from harness.declare import select

ORDERS = select("id int, amount int", (1, 5), (2, -1), (3, None), (None, 0))
RULES = {"has id": "id is not null -- always", "chef's $x": "amount > 0"}
MISTAKES = {
    "nothing": ("", "give either `rules`"),
    "listed": ("['amount > 0']", "Write it as {name: condition}"),
    "blank": ("{'some': ' '}", "rule some: the condition is empty"),
    "positional": ("ref('rules')", "Write `rules_from=` before it"),
    "mistagged": ("rules_from=ref('rules'), tag='ordres'", 'has no rule with the tag "ordres"'),
    "unstored": ("rules_from=ref('fleeting')", "the rule table is ephemeral"),
}


@pytest.fixture(scope="module")
def flagged(new_project, engine):
    project = new_project()
    table = [("small", "amount < 5", "orders"), ("other", "1 = 0", "tickets")]
    project.model(
        "rules", select(f"name text, {engine.quote('constraint')} text, tag text", *table), materialized="view"
    )
    project.model("fleeting", "select * from {{ ref('rules') }}", materialized="ephemeral")
    calls = {
        "given": repr(RULES),
        "lenient": f"{RULES!r}, allow_null=true",
        "tagged": "rules_from=ref('rules'), tag=' Orders'",
        **{name: arguments for name, (arguments, _) in MISTAKES.items()},
    }
    for name, arguments in calls.items():
        sql = f"select id, {{{{ sluice.broken_rules({arguments}) }}}} as broken from ({ORDERS}) as orders"
        project.model(name, sql, materialized="view")
    return project, project.dbt("run", failed=dict.fromkeys(MISTAKES, "error"))


def test_each_row_has_the_names_of_the_rules_that_it_breaks(flagged):
    project, _ = flagged
    assert project.rows("given") == [(None, ["has id", "chef's $x"]), (1, []), (2, ["chef's $x"]), (3, ["chef's $x"])]


def test_allow_null_lets_a_null_condition_pass(flagged):
    project, _ = flagged
    assert project.rows("lenient") == [(None, ["has id", "chef's $x"]), (1, []), (2, ["chef's $x"]), (3, [])]


def test_rules_come_from_a_rule_table_by_tag(flagged):
    project, _ = flagged
    assert project.rows("tagged") == [(None, []), (1, ["small"]), (2, []), (3, ["small"])]


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named(flagged, name):
    _, run = flagged
    assert f"{name}, broken_rules" in run.message(name)
    assert MISTAKES[name][1] in run.message(name)


@pytest.mark.engines("duckdb", "postgres")
def test_lakeflow_events_is_refused_elsewhere(project):
    project.model("events", "select * from {{ sluice.lakeflow_events(this) }}")
    run = project.dbt("run", failed={"events": "error"})
    assert "Enable the model for Databricks only" in run.message("events")
