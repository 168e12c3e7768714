"""Without transactions, a write can fail between the table and the quarantine."""

import pytest

from suite.shorthand import APPEND, LOOSE, STRICT, amounts, write_profile

DYING = """
{% macro apply_grants(relation, grant_config, should_revoke) %}
  {% do exceptions.raise_compiler_error('The connection is lost.') if var('die', false) %}
  {{ return(dbt.apply_grants(relation, grant_config, should_revoke)) }}
{% endmacro %}
"""


@pytest.mark.engines("duckdb", "databricks", "snowflake", "bigquery")
def test_a_replay_with_no_new_rows_that_fails_after_its_write_doubles_no_row(project):
    if project.engine.name == "duckdb":
        write_profile(project, test={"disable_transactions": True})
    project.write("macros/dying.sql", DYING)
    sql = f"select * from ({amounts((1, 5), (2, -5))}) as given {{{{ 'where false' if is_incremental() }}}}"
    project.model("orders", sql, STRICT, **APPEND)
    project.dbt("run")

    project.model("orders", sql, LOOSE, **APPEND)
    project.dbt("run", failed={"orders": "error"}, sluice_replay=True, die=True)
    assert (project.column("orders", "id"), project.rows("orders__quarantine")) == ([1, 2], [])
    assert project.relations() == {"orders", "orders__quarantine", "sluice_event_log"}
