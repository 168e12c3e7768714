"""The paths through dbt-snowflake, and what Snowflake does differently."""

import re
from functools import partial

import pytest

from harness.declare import expect, select
from suite.engines.older_adapters import without_macro
from suite.shorthand import BLOCKING, DELETE_INSERT, MERGE, STRICT, amounts

pytestmark = pytest.mark.engines("snowflake")
OVERWRITE = {"materialized": "incremental", "incremental_strategy": "insert_overwrite"}


@pytest.mark.parametrize("kind", ["view", "table"])
async def test_each_kind_of_temporary_relation_passes_the_gate(case, kind):
    case.define(amounts((1, 1)), STRICT, **MERGE, tmp_relation_type=kind)
    await case.build()
    case.offer(amounts((1, -1), (2, 2)))
    await case.build()
    assert (case.rows(), case.held("amt"), len(case.writes())) == ([(1, 1), (2, 2)], [-1], 2)


async def test_without_rules_the_hook_drops_a_stale_constraint_and_leaves_the_batch_to_dbt(case):
    config = {**DELETE_INSERT, "post_hook": "{{ sluice.apply_constraints() }}"}
    case.define(amounts((1, 1)), expect("positive", "amt > 0"), **config)
    await case.build()
    case.define(amounts((2, 0)), expect("positive", "amt >= 0"), **config)
    run = await case.build()
    assert (case.rows(), case.relations()) == ([(1, 1), (2, 0)], {""})
    assert len([sql for sql in run.statements if re.match(r"create .*__dbt_tmp", sql)]) == 1


@pytest.mark.may_be_empty
async def test_the_default_strategy_merges(case):
    case.define(amounts((1, -1)), STRICT, materialized="incremental", unique_key="id")
    await case.build()
    case.offer(amounts((1, 5), (2, -2)))
    await case.build()
    assert (case.rows(), case.held("amt")) == ([(1, 5)], [-2])


async def test_insert_overwrite_replaces_all_rows_unless_it_is_blocked(case):
    case.define(amounts((1, 1)), STRICT, **OVERWRITE)
    await case.build()
    case.offer(amounts((2, 2), (3, -3)))
    await case.build()
    assert (case.rows(), case.held("amt")) == ([(2, 2)], [-3])
    case.define(amounts((4, -4)), BLOCKING, **OVERWRITE)
    await case.build(ok=False)
    assert case.rows() == [(2, 2)]


async def test_a_view_outlasts_the_blocked_write_of_a_table_in_its_place(case):
    case.define(amounts((1, 1)), materialized="view")
    await case.build()
    case.define(amounts((2, -2)), BLOCKING)
    await case.build(ok=False)
    assert case.rows() == [(1, 1)]
    case.offer(amounts((2, 2)))
    await case.build()
    assert case.rows() == [(2, 2)]


@pytest.mark.may_be_empty
async def test_a_quoted_name_in_lower_case_is_a_column_of_its_own(case):
    def rows(*values):
        return select('id int, "note" int, "Amt" int', *values)

    case.define(rows((1, 1, -1)), expect("positive", '"Amt" > 0', "quarantine"), **MERGE)
    await case.build()
    case.offer(rows((2, 2, 2)))
    await case.operate("correct", where="id = 1", set={"Amt": "7", "note": "8"}, reason="typo")
    await case.build()
    assert (case.rows(), case.held("id")) == ([(1, 8, 7), (2, 2, 2)], [])


def test_an_incremental_model_is_refused_where_dbt_does_not_dispatch_its_way_in(project):
    project.model("orders", amounts((1, -1)), STRICT, **MERGE)
    older = partial(without_macro, "dbt", "default__process_schema_changes")
    assert "this version of dbt-adapters gives sluice no way" in project.dbt("build", ok=False, before=older).output
    assert project.relations() == set()


@pytest.mark.may_be_empty
async def test_a_stage_has_no_fail_safe_and_the_quarantine_has(case):
    case.define(amounts((1, -1)), STRICT)
    sent = "\n".join((await case.build()).statements)
    made = dict(re.findall(r"create or replace (transient )?table \S+__(sluice|quarantine)", sent))
    assert made == {"transient ": "sluice", "": "quarantine"}
    assert sent.count("data_retention_time_in_days = 0") == 2


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ({"materialized": "dynamic_table", "target_lag": "1 hour", "snowflake_warehouse": "w"}, "dynamic_table"),
        ({"table_format": "iceberg"}, "Iceberg"),
        ({"row_access_policy": "policy on (id)"}, "row access policy"),
        ({**MERGE, "tmp_relation_type": "transient"}, "tmp_relation_type"),
    ],
    ids=["dynamic", "iceberg", "policy", "transient"],
)
def test_what_is_not_gated_is_refused_by_name(project, config, named):
    project.model("orders", amounts((1, -1)), STRICT, **config)
    output = project.dbt("build", ok=False).output
    assert "sluice found 1 problem" in output and named in output
    assert project.relations() == set()


def test_a_vector_is_compared_as_an_array(project):
    """The emulator has no type that it describes as a VECTOR, so this reads the SQL."""
    project.write(
        "macros/show.sql", "{% macro show() %}{{ print(sluice._telling_text('v', 'vector(float, 3)')) }}{% endmacro %}"
    )
    assert "to_json(to_variant(cast(v as array)))" in project.dbt("run-operation", "show").output
