"""Which models are named as behind after a release, and how they catch up."""

import pytest

from harness.declare import check, select
from suite.pipeline.stepping import NEWER, OR_HELD, build_only, catching_up, named_behind, orders, reread
from suite.shorthand import APPEND, LOOSE, MERGE, STRICT, picking

BAD, MENDED = orders((1, -1, 1), (2, 2, 2)), orders((1, 1, 1), (2, 2, 2))


def copy(parent):
    return f"select * from {parent.sql}"


@pytest.mark.parametrize("config", [{}, {"materialized": "view"}, MERGE], ids=["table", "view", "merge"])
async def test_a_row_that_is_mended_at_its_source_is_a_release_and_one_that_stays_is_not(case, config):
    plain, mending = case.other("plain"), case.other("mending")
    case.define(picking(BAD, OR_HELD), STRICT, **config)
    plain.define(picking(copy(case), NEWER), **MERGE)
    mending.define(catching_up(copy(case)), **MERGE)
    await case.build()
    case.offer(picking(orders((1, -1, 1), (2, 2, 2), (3, -3, 2)), OR_HELD))
    outcome = await case.build()
    assert (named_behind(outcome), reread(outcome)) == (set(), set())

    case.offer(picking(MENDED, OR_HELD))
    outcome = await case.build()
    assert (named_behind(outcome), reread(outcome)) == ({plain.name}, {mending.name})
    assert (plain.rows("id"), mending.rows("id")) == ([2], [1, 2])
    assert not reread(await case.build())
    assert not named_behind(await build_only(case, plain, arguments=["--full-refresh"]))
    plain.offer(catching_up(copy(case)))
    assert not reread(await case.build())


async def test_a_rebuilt_table_logs_the_rows_that_it_releases(case):
    case.define(BAD, STRICT)
    await case.build()
    case.define(BAD, LOOSE)
    assert "1 released" in (await case.build()).run.output
    assert [write["released_records"] for write in case.events("write")] == [0, 1]


async def test_layers_that_are_built_apart_and_out_of_order_each_catch_up_once(case):
    table, first, second = case.other("table"), case.other("first"), case.other("second")
    case.define(BAD, STRICT)
    table.define(copy(case))
    first.define(catching_up(copy(table)), **MERGE)
    second.define(catching_up(copy(first)), **MERGE)
    await case.build()
    case.offer(MENDED)
    assert named_behind(await build_only(case, case)) == {first.name, second.name}

    assert not reread(await build_only(case, first, second))
    assert second.name in named_behind(await build_only(case, second, arguments=["--full-refresh"]))
    await build_only(case, table)
    assert reread(await build_only(case, first)) == {first.name}
    await build_only(case, table)
    await case.operate("held")
    assert reread(await case.build()) == {second.name}
    assert second.rows("id") == [1, 2]
    assert not reread(await case.build())


async def test_a_model_whose_catching_up_fails_stays_behind(case):
    child = case.other("child")
    case.define(BAD, STRICT)
    child.define(catching_up(copy(case)), **MERGE)
    await case.build()
    case.offer(MENDED)
    child.offer(catching_up(f"select *, no_such_column from {case.sql}"))
    assert named_behind(await case.build(failed={child.name: "error"})) == {child.name}
    child.offer(catching_up(copy(case)))
    await case.build()
    assert child.rows("id") == [1, 2]


async def test_a_view_that_is_not_built_again_is_looked_at_by_the_runs_that_read_it(case):
    source, child = case.other("source"), case.other("child")
    source.define(orders((2, 2, 2)), **MERGE)
    case.define(copy(source), STRICT, materialized="view")
    child.define(catching_up(copy(case)), **MERGE)
    await case.build()
    for rows, rereads in [(BAD, set()), (MENDED, {child.name}), (MENDED, set())]:
        source.offer(rows)
        await build_only(case, source)
        assert reread(await build_only(case, child)) == rereads
    assert child.rows("id") == [1, 2] and not reread(await case.build())


@pytest.mark.engines("postgres")
async def test_a_materialized_view_in_between_has_to_be_refreshed_first(case):
    between, child = case.other("between"), case.other("child")
    case.define(BAD, STRICT, **MERGE)
    between.define(copy(case), materialized="materialized_view")
    child.define(catching_up(copy(between)), **MERGE)
    await case.build()
    case.offer(MENDED)
    assert named_behind(await build_only(case, case, child)) == {child.name}
    await case.build()
    assert child.rows("id") == [1, 2]


async def test_a_row_that_changes_and_is_still_bad_is_no_release(case):
    case.define(BAD, STRICT, meta={"quarantine_key": "id"})
    case.other("child").define(picking(copy(case), NEWER), **MERGE)
    await case.build()
    case.offer(orders((1, -2, 1), (2, 2, 2)))
    assert not named_behind(await case.build())


async def test_a_total_that_stood_in_for_held_rows_is_pointed_out(case):
    child = case.other("child")
    joined = f"({MENDED}) as o left join {case.sql} as c on o.id = c.id"
    case.define(BAD, STRICT)
    child.define(catching_up(f"select coalesce(c.id, 0) as id, max(o.ts) as ts from {joined} group by 1"), **MERGE)
    await case.build()
    case.offer(MENDED)
    assert "it has caught up, but keeps 1 row that its query no longer returns" in (await case.build()).said


@pytest.mark.parametrize("config", [{}, MERGE], ids=["table", "merge"])
async def test_removing_the_last_rule_releases_the_rows(case, config):
    child = case.other("child")
    case.define(BAD, STRICT, **config)
    child.define(catching_up(copy(case)), **MERGE)
    await case.build()
    case.define(BAD, **config)
    await case.build()
    assert child.rows("id") == [1, 2]
    assert not reread(await case.build())


async def test_a_model_that_is_new_or_only_looks_its_parent_up_is_not_behind(case):
    known = check("relationships", "known", "warn", column_name="id", to=case.ref, field="id")
    looking = case.other("looking")
    case.define(BAD, STRICT)
    looking.define(f"-- depends_on: {case.sql}\n{picking(MENDED, NEWER)}", known, **MERGE)
    await case.build()
    case.offer(MENDED)
    assert not named_behind(await case.build())
    case.other("new").define(catching_up(copy(case)), **MERGE)
    await case.build()
    assert not reread(await case.build())


async def test_a_model_that_reads_late_rows_is_not_behind_and_passes_them_on(case):
    large, child = case.other("large"), case.other("child")
    case.define(BAD, STRICT)
    large.define(picking(copy(case), "id not in (select id from {{ this }})"), **APPEND, meta={"reads_late_rows": True})
    child.define(picking(copy(large), NEWER), **MERGE)
    await case.build()
    case.offer(MENDED)
    assert named_behind(await case.build()) == {child.name}


@pytest.mark.engines("duckdb", "postgres")
async def test_rows_without_a_key_are_not_doubled(case):
    child = case.other("child")
    case.define(orders((1, -1, 1), (None, 2, 2)), STRICT)
    child.define(catching_up(copy(case)), **MERGE | {"unique_key": ["id"]})
    await case.build()
    case.offer(orders((1, 1, 1), (None, 2, 2)))
    outcome = await case.build(failed={child.name: "error"})
    assert "would double the 1 row" in outcome.run.message(child.name) and child.rows("amt") == [2]


async def test_reading_everything_is_no_unusual_volume(case):
    child = case.other("child")
    usual = check("sluice.expect_usual_volume", "usual", "fail")
    case.define(BAD, STRICT)
    child.define(catching_up(copy(case)), usual, **MERGE)
    await case.build()
    case.offer(MENDED)
    assert "Not judged: this write offers earlier rows" in (await case.build()).said
    assert child.events("write")[-1]["run_mode"] == "behind"


@pytest.mark.engines("duckdb")
def test_pruning_the_log_leaves_a_model_behind(project):
    project.model("orders", BAD, STRICT)
    project.model("sales", catching_up("select * from {{ ref('orders') }}"), **MERGE)
    project.dbt("run")
    project.model("orders", MENDED, STRICT)
    project.dbt("run", "--select", "orders")
    project.dbt("run", "--select", "orders")
    project.query("update @sluice_event_log set event_time = event_time - interval 9 day")
    assert "removed 4 events" in project.dbt("run-operation", "sluice.prune", "--args", "{older_than: 1d}").output
    project.dbt("run", "--select", "sales")
    assert project.column("sales", "id") == [1, 2]


@pytest.mark.engines("duckdb")
def test_a_run_that_releases_nothing_asks_nothing(project):
    project.model("orders", picking(BAD, NEWER), STRICT, **MERGE)
    project.model("sales", picking("select * from {{ ref('orders') }}", NEWER), **MERGE)
    project.model("gold", "select * from {{ ref('sales') }}")
    project.dbt("build")
    assert "'caught_up'" in project.debug_log()
    project.dbt("build")
    assert "'caught_up'" not in project.debug_log()


def test_settings_that_cannot_work_are_refused_together_before_any_write(project):
    rows = select("id int, amt int, ts timestamp", (1, 1, None))
    predicates = {"incremental_predicates": ["dbt_internal_dest.ts is null"]}
    wrong = {
        "appends": (catching_up(rows), APPEND, "which would double them"),
        "narrowed": (catching_up(rows), MERGE | predicates, "its `incremental_predicates` hide"),
        "grouped": (
            rows,
            {"materialized": "view", "meta": {"withhold_together": "id"}},
            "`withhold_together` works on",
        ),
        "stamped": (rows, {"materialized": "view", "meta": {"Release-Stamp": "ts"}}, "`release_stamp` works on"),
        "keyed": (rows, MERGE | {"meta": {"release_stamp": "id"}}, "part of its key"),
        "marked": (picking(rows, NEWER), MERGE | {"meta": {"release_stamp": "ts"}}, "own filter depends"),
        "whole": (rows, {"meta": {"reads_late_rows": True}}, "describes the filter of an incremental model"),
    }
    for name, (sql, config, _) in wrong.items():
        project.model(name, sql, **config)
    lines = project.dbt("run", ok=False).output.splitlines()
    for name, (_, _, problem) in wrong.items():
        assert [line for line in lines if f"- {name}: " in line and problem in line], name
    assert not project.relations()
