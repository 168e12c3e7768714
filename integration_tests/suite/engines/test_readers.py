"""Each emulator's reader refuses SQL that its DuckDB would run, and that the real engine would not."""

import pytest

SNOWFLAKE, BIGQUERY = pytest.mark.engines("snowflake"), pytest.mark.engines("bigquery")


@pytest.mark.parametrize(
    ("sql", "objection"),
    [
        pytest.param("from @numbers select id", "sqlfluff|syntax error", marks=SNOWFLAKE, id="grammar"),
        pytest.param('select "id" from @numbers', "invalid identifier", marks=SNOWFLAKE, id="case"),
        pytest.param("select list_sum([id]) from @numbers", "Function not found", marks=BIGQUERY, id="function"),
        pytest.param("select coalesce(id, '1') from @numbers", "No matching signature", marks=BIGQUERY, id="types"),
    ],
)
def test_sql_of_another_dialect_is_refused(project, sql, objection):
    project.query(f"create schema {project.schema}")
    project.query("create table @numbers as select 1 as id")
    assert project.column("numbers", "id") == [1]
    with pytest.raises(Exception, match=objection):
        project.query(sql)
