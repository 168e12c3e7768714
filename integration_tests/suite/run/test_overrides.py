"""sluice beside a project's own versions of what it dispatches."""

import pytest

from harness.declare import expect, select
from suite.shorthand import WARNING

POSITIVE = expect("positive", "n > 0", "drop")
WRAPPER = """
{% macro ADAPTER__create_table_as(temporary, relation, sql) %}
  -- the project's own
  {{ dbt.ADAPTER__create_table_as(temporary, relation, sql, *varargs, **kwargs) }}
{% endmacro %}
"""
BYPASS = """
{% materialization table, adapter='ADAPTER' %}
  {% call statement('main') %}create table {{ this }} as {{ sql }}{% endcall %}
  {{ run_hooks(post_hooks) }}
  {% do adapter.commit() %}
  {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}
"""


def test_sluice_hands_on_to_the_projects_macro_or_says_that_it_was_passed_over(project):
    project.write("macros/own.sql", WRAPPER.replace("ADAPTER", project.engine.name))
    project.model("numbers", select("n int", 1, -1), POSITIVE)
    project.dbt("build")
    assert project.column("numbers", "n") == [1]
    assert "-- the project's own" in project.debug_log()

    project.configure(dispatch=[{"macro_namespace": "dbt", "search_order": ["shop", "sluice", "dbt"]}])
    run = project.dbt("build", ok=False)
    assert f"shop.{project.engine.name}__create_table_as would run in place of sluice's" in run.output


@pytest.mark.parametrize("hooks", [[], [WARNING]], ids=["quietly", "with_a_warning"])
def test_a_write_that_goes_round_the_gate_fails_the_run(project, hooks):
    project.write("macros/own.sql", BYPASS.replace("ADAPTER", project.engine.name))
    project.model("numbers", select("n int", 1, -1), POSITIVE, post_hook=hooks)
    assert "numbers: it has rules, but its write went round the gate" in project.dbt("run", ok=False).output
