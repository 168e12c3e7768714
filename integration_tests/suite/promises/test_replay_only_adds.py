"""No held row is lost or altered, and a replay removes and overwrites nothing."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from harness.declare import check, expect, select
from harness.tables import create
from suite.shorthand import APPEND, DELETE_INSERT, LOOSE, MERGE, NOT_ON_DELTA, STRICT, amounts, keyed_writes

STAYS = "in the quarantine, because"
PAIRS = "a int, b int, amt int"
MERGE_ON_PAIR = {**MERGE, "unique_key": ["a", "b"]}
ONLY_EVEN = """
{% macro get_incremental_only_even_sql(given) %}
insert into {{ given.target_relation }} select * from {{ given.temp_relation }} where id % 2 = 0
{% endmacro %}
"""


async def replay(case, columns="id int, amt int", rule=LOOSE, **config):
    """Replay with an empty batch."""
    case.define(select(columns), rule, **config)
    return await case.build(sluice_replay=True)


async def test_a_replay_does_not_delete_the_good_rows_that_share_a_key(case):
    columns = "day int, ts timestamp, amt int"
    config = {**DELETE_INSERT, "unique_key": "day", "event_time": "ts"}
    day = [(1, datetime(2024, 1, 1, hour), amt) for hour, amt in enumerate([10, 20, -5])]
    case.define(select(columns, *day), STRICT, **config)
    await case.build()

    run = await replay(case, columns, **config)
    assert (case.rows("amt"), case.held("amt")) == ([10, 20], [-5])
    assert STAYS in run.said


@pytest.mark.engines("databricks")  # Only this adapter applies the predicates to the batch.
async def test_a_row_that_the_predicates_skip_stays_held(case):
    columns, config = "id int, d int, amt int", {**DELETE_INSERT, "incremental_predicates": ["d > 5"]}
    case.define(select(columns, (1, 9, 5), (2, 1, -5)), STRICT, **config)
    await case.build()

    run = await replay(case, columns, **config)
    assert (case.rows("id"), case.held("id")) == ([1], [2])
    assert STAYS in run.said


@pytest.mark.parametrize("config", [MERGE, DELETE_INSERT], ids=["merge", "delete+insert"])
@pytest.mark.may_be_empty
async def test_a_row_with_a_null_in_its_key_is_written_once_and_leaves(case, config):
    config = {**config, "unique_key": ["a", "b"]}
    case.define(select(PAIRS, (1, None, -5)), STRICT, **config)
    await case.build()

    for _ in range(2):
        await replay(case, PAIRS, **config)
        assert (case.rows(), case.held("amt")) == ([(1, None, -5)], [])


@pytest.mark.engines("databricks")  # Only here does a NULL key match itself.
@pytest.mark.may_be_empty
async def test_a_newer_row_with_a_null_in_its_key_is_not_overwritten(case):
    case.define(select(PAIRS, (1, None, -5)), STRICT, **MERGE_ON_PAIR)
    await case.build()
    case.offer(select(PAIRS, (1, None, 77)))
    await case.build()

    await replay(case, PAIRS, **MERGE_ON_PAIR)
    assert (case.rows("amt"), case.held("amt")) == ([77], [])  # The newer row has replaced the held one.


@pytest.mark.engines("databricks")
async def test_an_update_of_a_key_with_a_null_is_not_its_own_duplicate(case):
    rule = check("unique", "once", "quarantine", column_name="code")
    for amt in (5, 77):
        case.define(select(f"{PAIRS}, code text", (1, None, amt, "x")), rule, **MERGE_ON_PAIR)
        run = await case.build()
    assert (case.rows("amt"), case.held("amt"), run.verdict("once")) == ([77], [], ("pass", 0))


@pytest.mark.parametrize("writer", ["dbt_without_the_rule", "someone_else"])
@pytest.mark.may_be_empty
async def test_a_newer_row_that_the_gate_never_saw_is_not_overwritten(case, writer):
    case.define(amounts((1, -5)), STRICT, **MERGE)
    await case.build()
    if writer == "someone_else":
        case.project.query(f"insert into @{case.name} values (1, 77)")
    else:
        case.define(amounts((1, 77)), **MERGE)
        await case.build()

    run = await replay(case, **MERGE)
    assert (case.rows(), case.held("id, amt")) == ([(1, 77)], [(1, -5)])
    assert STAYS in run.said


@pytest.mark.may_be_empty
async def test_a_value_that_the_models_new_type_would_round_stays_held(case):
    case.define(select("id int, amt decimal(10,4)", (1, -1.2345)), STRICT, **APPEND)
    await case.build()

    run = await replay(case, "id int, amt decimal(10,1)", **APPEND)
    assert (case.rows(), case.held("cast(amt as decimal(10,4))")) == ([], [Decimal("-1.2345")])
    assert STAYS in run.said


@pytest.mark.parametrize("table_follows", [True, False], ids=["table_is_migrated", "table_keeps_text"])
@pytest.mark.may_be_empty
async def test_a_value_that_no_longer_casts_stays_and_the_others_are_written(case, table_follows):
    case.define(select("code text, amt int", ("n/a", -5), ("8", -6)), STRICT, **APPEND)
    await case.build()
    if table_follows:
        case.project.query(f"drop table @{case.name}")
        create(case.project, case.name, {"code": "int", "amt": "int"}, [])

    run = await replay(case, "code int, amt int", **APPEND)
    assert (case.rows("cast(code as int) as code, amt"), case.held("code")) == ([(8, -6)], ["n/a"])
    assert STAYS in run.said


@pytest.mark.engines("duckdb", "databricks")
@pytest.mark.may_be_empty
async def test_a_struct_that_gains_a_field_replays_with_null_for_it(case):
    def row(key, amt, **fields):
        if case.engine == "duckdb":
            struct = f"struct_pack({', '.join(f'{name} := {value}' for name, value in fields.items())})"
        else:
            struct = f"struct({', '.join(f'{value} as {name}' for name, value in fields.items())})"
        return f"select {key} as id, {amt} as amt, {struct} as place"

    case.define(row(1, -5, city="'Oslo'"), STRICT, **APPEND)
    await case.build()
    case.project.query(f"alter table @{case.name} add column place.zip int")
    wider = row(2, -6, city="'Bern'", zip=3000)
    case.offer(wider)
    await case.build()
    place = "place" if case.engine == "duckdb" else "from_json(place, 'city string, zip int')"
    assert case.held(f"id, {place}.city as city, {place}.zip as zip") == [(1, "Oslo", None), (2, "Bern", 3000)]

    case.define(f"{wider} where false", LOOSE, **APPEND)
    await case.build(sluice_replay=True)
    assert (case.rows("id, place.city, place.zip"), case.held("id")) == ([(1, "Oslo", None), (2, "Bern", 3000)], [])


@pytest.mark.parametrize("config", [APPEND, MERGE], ids=["append", "merge"])
async def test_held_rows_are_written_once_their_rule_only_warns(case, config):
    case.define(amounts((1, 5), (2, -5)), STRICT, **config)
    await case.build()

    run = await replay(case, rule=expect("positive", "amt > 0", "warn"), **config)
    assert (case.rows("id"), case.held("id"), run.verdict("positive")) == ([1, 2], [], ("warn", 1))


@pytest.mark.may_be_empty
async def test_a_key_that_append_ignores_releases_no_held_row(case):
    columns = "id int, code text, amt int"
    case.define(select(columns, (1, "a", -5)), STRICT, **APPEND, unique_key="id")
    await case.build()

    case.offer(select(columns, (1, "b", 5)))
    await case.build()
    assert (case.rows("code"), case.held("code")) == (["b"], ["a"])


@pytest.mark.may_be_empty
async def test_a_correction_is_written_though_the_batch_offers_the_bad_row_again(case):
    case.define(amounts((1, -5)), STRICT, **MERGE)
    await case.build()
    case.project.query(f"update @{case.name}__quarantine set amt = 5 where true")

    await case.build(sluice_replay=True)
    assert case.rows() == [(1, 5)]
    assert 5 not in case.held("amt")


@pytest.mark.may_be_empty
async def test_rows_that_share_a_key_stay_together_when_one_cannot_be_written(case):
    config = {**DELETE_INSERT, "unique_key": "day"}
    case.define(select("day int, amt decimal(8,3)", (1, -5.125), (1, -6), (2, -7)), STRICT, **config)
    await case.build()

    run = await replay(case, "day int, amt decimal(8,2)", **config)
    assert (case.rows("day"), case.held("day")) == ([2], [1, 1])
    assert f"2 held rows stay {STAYS}" in run.said


async def test_a_row_that_an_ungated_rebuild_stored_is_not_doubled(case):
    rows = amounts((1, -5), (2, 5))
    case.define(rows, STRICT, **APPEND)
    await case.build()
    case.define(rows, **APPEND, full_refresh=True)
    await case.build()

    run = await replay(case, **APPEND)
    assert case.rows("id") == [1, 2]
    assert STAYS in run.said


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize(
    ("old", "new", "value"),
    [("int", "float8", 3), ("decimal(8,2)", "float8", 1.5), ("date", "timestamp", date(2024, 1, 1))],
)
@pytest.mark.may_be_empty
async def test_a_row_that_is_offered_again_in_a_wider_type_is_held_once(case, old, new, value):
    for kind in (old, new):
        rows = select(f"id int, x {kind}, amt int", (1, value, -5))
        case.define(rows, STRICT, **APPEND, on_schema_change="sync_all_columns")
        await case.build()
    assert case.held("id") == [1]


@pytest.mark.engines("duckdb")  # Only here does a write turn text into a number.
async def test_text_that_the_table_would_round_or_refuse_stays_held(case):
    case.define(select("code int, amt int", (1, 1)), STRICT, **APPEND)
    await case.build()
    case.offer(select("code text, amt int", ("1.5", -5), ("n/a", -5), ("8", -5)))
    await case.build()

    await replay(case, "code text, amt int", **APPEND)
    assert (case.rows("code"), case.held("code")) == ([1, 8], ["1.5", "n/a"])


@NOT_ON_DELTA
@pytest.mark.may_be_empty
async def test_a_row_that_was_held_without_a_column_is_not_written_without_it(case):
    columns = "id int, email text, amt int"
    case.define(select(columns, (1, "a@example.com", -5)), STRICT, **MERGE, meta={"quarantine_exclude": ["email"]})
    await case.build()

    run = await replay(case, columns, **MERGE)
    assert (case.rows(), case.held("id")) == ([], [1])
    assert STAYS in run.said


@NOT_ON_DELTA
@pytest.mark.may_be_empty
async def test_a_stored_row_with_no_event_time_is_not_taken_for_older(case):
    columns, config = "id int, ts timestamp, amt int", {**MERGE, "event_time": "ts"}
    case.define(select(columns, (1, datetime(2024, 1, 1), -5)), STRICT, **config)
    await case.build()
    case.project.query(f"insert into @{case.name} values (1, null, 77)")

    await replay(case, columns, **config)
    assert (case.rows("amt"), case.held("amt")) == ([77], [-5])


@NOT_ON_DELTA
@pytest.mark.may_be_empty
async def test_a_correction_is_not_overwritten_by_the_row_that_it_corrected(case):
    case.define(amounts((1, -5)), STRICT, **MERGE)
    await case.build()
    case.project.query(f"update @{case.name}__quarantine set amt = 5 where true")
    await case.build(sluice_replay=True)

    await replay(case, **MERGE)
    assert case.rows() == [(1, 5)]


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("key", ["user", "group"])
@pytest.mark.may_be_empty
async def test_a_key_with_the_name_of_a_keyword_means_the_column(case, key):
    for rows in ([(1, -5), (2, -6)], [(2, 7)]):
        case.define(select(f'"{key}" int, amt int', *rows), STRICT, **{**MERGE, "unique_key": key})
        await case.build()
    assert (case.rows("amt"), case.held("amt")) == ([7], [-5])


@NOT_ON_DELTA
def test_no_row_is_overwritten_where_dbts_flag_makes_null_keys_match(project):
    project.configure(flags={"enable_truthy_nulls_equals_macro": True})
    models = {**keyed_writes(project), "listed": {**MERGE, "unique_key": ["id"]}}
    for rows, rule in [([(None, -5), (1, 1)], STRICT), ([(None, 77)], STRICT), ([], LOOSE)]:
        for name, config in models.items():
            project.model(name, amounts(*rows), rule, **config)
        project.dbt("run", sluice_replay=not rows)
    assert [name for name in models if 77 not in project.column(name, "amt")] == []


@pytest.mark.parametrize(("rule", "written"), [(STRICT, []), (LOOSE, [(1, "x")])], ids=["held", "replayed"])
@pytest.mark.may_be_empty
async def test_a_row_that_is_offered_again_with_a_new_column_is_the_same_row(case, rule, written):
    config = {**APPEND, "on_schema_change": "append_new_columns"}
    case.define(amounts((1, -5), (2, -500)), STRICT, **config)
    await case.build()

    case.define(select("id int, amt int, note text", (1, -5, "x")), rule, **config)
    await case.build(sluice_replay=True)
    assert case.rows("id, note") == written
    assert written + case.held("id, note") == [(1, "x"), (2, None)]


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.may_be_empty
async def test_a_row_that_passes_but_that_the_strategy_skips_stays_held(case):
    case.project.write("macros/only_even.sql", ONLY_EVEN)
    for rule in (STRICT, LOOSE):
        case.define(amounts((1, -5), (2, -5)), rule, materialized="incremental", incremental_strategy="only_even")
        await case.build()
    assert (case.rows("id"), case.held("id")) == ([2], [1])
