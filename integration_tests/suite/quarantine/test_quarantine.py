"""What the quarantine holds from one write to the next."""

import pytest

from harness.declare import expect, select
from suite.shorthand import APPEND, MERGE

STOCKED = expect("stocked", "qty > 0", "quarantine")


def rows(*given):
    return select("id int, qty int", *given)


@pytest.mark.may_be_empty
async def test_a_table_build_replaces_the_content(case):
    for offered, held in [([(1, -1)], [1]), ([(2, -1)], [2]), ([(3, 1)], [])]:
        case.define(rows(*offered), STOCKED)
        await case.build()
        assert case.held("id") == held


@pytest.mark.may_be_empty
async def test_a_full_refresh_replaces_the_content_and_keeps_the_log(case):
    case.define(rows((1, -1)), STOCKED, **APPEND)
    await case.build()
    case.offer(rows((2, -1)))
    await case.build("--full-refresh")
    assert (case.held("id"), [row["write_mode"] for row in case.events("write")]) == ([2], ["refresh", "refresh"])


async def test_a_row_that_is_offered_again_is_held_once(case):
    newer = "{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}"
    case.define(f"select * from ({rows((1, 1), (2, -1), (3, None), (3, None))}) as t {newer}", STOCKED, **APPEND)
    for _ in range(2):
        await case.build()
        assert (case.rows("id"), case.held("id")) == ([1], [2, 3, 3])


@pytest.mark.may_be_empty
async def test_rows_whose_texts_run_together_alike_are_told_apart(case):
    pairs = [
        ("a, b", "c"),
        ("a", "b, c"),
        ("a,b", "c"),
        ("a", "b,c"),
        ("NULL", ""),
        (None, ""),
        ("", None),
        ("'a'", '"'),
    ]
    rule = expect("never", "id < 0", "quarantine")
    for offered in (pairs[::2], pairs[1::2]):
        rows = [(1, *pair) for pair in offered]
        case.define(
            select("id int, one text, other text", *rows),
            rule,
            materialized="incremental",
            incremental_strategy="append",
        )
        await case.build()
    assert set(case.held("one, other")) == set(pairs)


@pytest.mark.may_be_empty
async def test_ignored_columns_do_not_tell_rows_apart(case):
    meta = {"quarantine_ignore": [" Loaded "]}
    for run in (1, 2):
        case.define(
            f"select *, {run} as loaded from ({rows((1, -1), (run + 1, -1))}) as t", STOCKED, meta=meta, **APPEND
        )
        await case.build()
    assert case.held("id, loaded") == [(1, 1), (2, 1), (3, 2)]


@pytest.mark.both_materializations
@pytest.mark.may_be_empty
async def test_a_held_row_leaves_when_its_key_is_written(case):
    case.define(rows((1, -1), (2, -2), (None, -3)), STOCKED, **MERGE)
    await case.build()
    case.offer(rows((1, 1), (2, -22)))
    await case.build()
    assert (case.rows(), case.held("id, qty")) == ([(1, 1)], [(None, -3), (2, -22), (2, -2)])


@pytest.mark.may_be_empty
async def test_it_follows_the_models_columns_and_loses_no_value(case):
    follow = {**APPEND, "on_schema_change": "ignore" if case.engine == "databricks" else "sync_all_columns"}
    case.define(select("id int, note text, size int, qty int", (1, "first", 10, -1)), STOCKED, **follow)
    await case.build()
    if case.engine == "databricks":  # The adapter cannot drop or retype a column of the model's own table here.
        case.project.query(f"create or replace table @{case.name} (id int, shop int, size string, qty int)")
    case.offer(select("id int, shop int, size text, qty int", (2, 7, "big", -2)))
    await case.build()
    assert case.held("id, shop, note, size, qty") == [(1, None, "first", "10", -1), (2, 7, None, "big", -2)]
    assert case.columns("__quarantine")[:5] == ["id", "shop", "size", "qty", "note"]


@pytest.mark.may_be_empty
async def test_nested_values_are_held_whole_and_once(case):
    wide = ", ".join(f"'f{i}', {i}" for i in range(30))
    nested = {
        "duckdb": "{'a': [1, 2]} as doc",
        "postgres": """cast('{"a": [1, 2]}' as json) as doc""",
        "snowflake": "object_construct('a', [1, 2]) as doc",
        "bigquery": "struct([1, 2] as a) as doc",
        "databricks": f"named_struct('a', array(1, 2), 'm', map('k', 1), {wide}) as doc",
    }[case.engine]
    case.define(f"select -1 as qty, {nested}", STOCKED, **APPEND, on_schema_change="append_new_columns")
    await case.build()
    case.offer(f"select -1 as qty, {nested}, cast(null as int) as added")
    await case.build()
    (doc,) = case.held("doc")
    assert doc["a"] == [1, 2] and (case.engine != "databricks" or doc["f29"] == 29)


@pytest.mark.may_be_empty
async def test_held_rows_outlive_their_rule(case):
    case.define(rows((1, -1)), STOCKED, **APPEND)
    await case.build()
    case.define(rows((2, -2)), expect("stocked", "qty > 0", "drop"), **APPEND)
    await case.build()
    assert case.held("id") == [1]


@pytest.mark.may_be_empty
async def test_a_reader_keeps_working_across_builds(case):
    reader = case.other("reader")
    reader.define(f"select id from {{{{ sluice.quarantine_of({case.ref}) }}}} as held", materialized="view")
    case.define(rows((1, -1)), expect("stocked", "qty > 0", "drop"))
    await case.build()
    assert reader.rows() == []
    case.define(rows((1, -1)), STOCKED)
    await case.build()
    assert reader.rows() == [1]


async def test_a_rules_stored_failures_are_whole_rows_from_both_tables(case):
    stored = {"store_failures_as": "table"}
    case.define(
        rows((1, 1), (2, -2), (3, -3), (-4, 4), (-5, -5), (6, 99)),
        expect(f"{case.name}_held", "qty > 0", "quarantine", limit=2, **stored),
        expect(f"{case.name}_warned", "id > 0", "warn", **stored),
        expect(f"{case.name}_dropped", "qty < 9", "drop", **stored),
    )
    run = await case.build()

    def ids(rule):
        audit = f"{case.project.schema}_dbt_test__audit.{case.name}_{rule}"
        return sorted(row["id"] for row in case.project.query(f"select id, qty from {audit}"))

    assert (len(ids("held")), ids("warned"), ids("dropped")) == (2, [-5, -4], [6])
    assert run.verdict(f"{case.name}_held") == ("warn", 3)


@pytest.mark.engines("databricks")
@pytest.mark.parametrize("from_before", [False, True], ids=["new", "from_before"])
def test_a_longer_text_fits_when_its_source_column_has_grown(project, from_before):
    project.query(f"create schema {project.schema}")
    for length, bad in [(3, "bad"), (10, "much worse")]:
        project.query(f"create or replace table @raw (code varchar({length})) using delta")
        project.query(f"insert into @raw values ('ok'), ('{bad}')")
        project.model("codes", f"select * from {project.schema}.raw", expect("known", "code = 'ok'", "quarantine"))
        if from_before and length == 10:
            limited = (
                "select raw.code, held.* except (code) from @codes__quarantine as held join @short as raw using (code)"
            )
            project.query("create table @short (code varchar(3)) using delta")
            project.query(f"create or replace table @codes__quarantine using delta as {limited}")
            assert "now takes text of any length" in project.dbt("run", failed={"codes": "error"}).output
        project.dbt("run")
    assert project.column("codes__quarantine", "code") == ["much worse"]
