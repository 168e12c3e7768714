"""`try_cast`, `expect_castable` and `quarantine_only`, from text to types in one model."""

from datetime import date
from decimal import Decimal

import pytest

from harness.declare import check, expect, literal, select
from suite.shorthand import APPEND, MERGE, amounts

TYPES = {"amt": "decimal(10,2)", "qty": "integer", "day": "date"}
GOOD = [(1, "12.5", "7", "2020-02-29"), (2, None, None, None)]
BAD = [
    (3, "abc", "1", "2020-01-01"),
    (4, "1e30", "1", "2020-01-01"),
    (5, "1", "9" * 39, "2020-01-01"),
    (6, "1", "1", "2019-13-45"),
]
RAW = {"meta": {"quarantine_only": ["amt_raw", " QTY_RAW", "day_raw"]}}
CONTRACT = {
    "contract": {"enforced": True},
    "columns": [{"name": name, "data_type": kind} for name, kind in {"id": "int", **TYPES}.items()],
}


def silver(*rows):
    casts = ", ".join(f"{{{{ sluice.try_cast('{name}_raw', '{kind}') }}}} as {name}" for name, kind in TYPES.items())
    bronze = select("id int, amt_raw text, qty_raw text, day_raw text", *rows)
    return f"select id, {casts}, amt_raw, qty_raw, day_raw from ({bronze}) as bronze"


def castable(case, action="quarantine", **config):
    return [
        check(
            "sluice.expect_castable",
            f"{name}_casts",
            action,
            {"alias": f"failures_{case.name}_{name}", **config},
            column_name=f"{name}_raw",
            to=kind,
        )
        for name, kind in TYPES.items()
    ]


@pytest.mark.both_materializations
@pytest.mark.parametrize(
    "config",
    [{}, MERGE, {"materialized": "view"}, CONTRACT, {"post_hook": "{{ sluice.apply_constraints() }}"}],
    ids=["table", "merge", "view", "contract", "constraints"],
)
async def test_rows_that_will_not_convert_are_held_with_their_text(case, config):
    case.define(silver(*GOOD, *BAD), *castable(case), **RAW, **config)
    for command in ("build", "build", "test"):
        run = await case.dbt(command)
        assert [run.verdict(f"{name}_casts") for name in TYPES] == [("warn", 2), ("warn", 1), ("warn", 1)]
    assert case.rows() == [(1, Decimal("12.50"), 7, date(2020, 2, 29)), (2, None, None, None)]
    assert case.held("id, amt_raw, qty_raw, day_raw") == BAD


async def test_a_corrected_row_is_replayed_without_its_text(case):
    case.define(silver(*GOOD, *BAD), *castable(case), **RAW, **MERGE)
    await case.build()
    case.project.query(f"update @{case.name}__quarantine set amt_raw = '3', amt = 3 where id = 3")
    case.offer(silver((4, "4", "1", "2020-01-01")))
    await case.build(sluice_replay=True)
    assert (case.rows("id, amt")[2:], case.held("id")) == ([(3, 3), (4, 4)], [5, 6])
    assert case.columns() == ["id", *TYPES]


async def test_the_columns_stay_out_of_a_model_that_has_no_rule(case):
    case.define(silver(*GOOD), **RAW, **APPEND)
    await case.build()
    await case.build()
    assert (case.columns(), case.rows("id")) == (["id", *TYPES], [1, 1, 2, 2])


async def test_in_shadow_the_test_reports_what_the_gate_counted(case):
    case.define(silver(*GOOD, *BAD[:2]), *castable(case, meta={"shadow": True}), **RAW)
    for command in ("build", "test"):
        run = await case.dbt(command, failed={"amt_casts": "fail"})
        assert (run.verdict("amt_casts"), run.verdict("day_casts")) == (("fail", 2), ("pass", 0))
    assert (case.rows("id"), case.columns()) == ([1, 2, 3, 4], ["id", *TYPES])


async def test_a_changed_rule_does_not_pass_until_the_gate_has_judged_it(case):
    case.define(silver(*GOOD), expect("short", "length(amt_raw) < 9", "drop", allow_null=True), **RAW)
    assert (await case.build()).verdict("short") == ("pass", 0)
    case.define(silver(*GOOD), expect("short", "length(amt_raw) < 2", "drop", allow_null=True), **RAW)
    run = await case.dbt("test")
    assert run.verdict("short")[0] == "warn" and "only the gate can judge it" in run.said


async def test_the_table_is_still_read_for_the_rules_on_its_own_columns(case):
    rules = {
        "has_text": "amt_raw is not null",
        "other_word": "cast(id as {{ dbt.type_string() }}) not in ('2', 'amt_raw')",
    }
    case.define(silver(*GOOD), **RAW, **APPEND)
    await case.build()
    case.define(silver(GOOD[0]), check("sluice.expect_all", "both", "drop", rules=rules), **RAW, **APPEND)
    assert (await case.build()).verdict("both") == ("warn", 1)


async def test_a_keyword_is_not_taken_for_a_column_that_the_table_lacks(case):
    rows = "select date '2024-01-01' as due, 'x' as date, 'y' as year"
    rule = expect("recent", "due > date '2000-01-01' and extract(year from cast(due as date)) > 0", "fail")
    spoil = "update {{ this }} set due = date '1900-01-01' where true"
    case.define(rows, rule, meta={"quarantine_only": "date, year"}, post_hook=spoil)
    await case.build(failed={"recent": "fail"})


async def test_a_test_on_the_whole_table_reads_the_columns_that_it_lists(case):
    query = "select count(*) as n from {{ model }} having count({{ names | last }}) = 0"
    case.project.write("macros/any_given.sql", f"{{% test any_given(model, names) %}} {query} {{% endtest %}}")
    case.define(silver(*GOOD), check("any_given", "some_text", "fail", names=["id", "amt_raw"]), **RAW)
    assert (await case.build()).verdict("some_text") == ("pass", 0)
    case.offer(silver(GOOD[1]))
    await case.build(ok=False)


async def test_stored_failures_are_the_held_rows(case):
    case.define(silver(*GOOD, *BAD), *castable(case, store_failures=True), **RAW)
    await case.build()
    stored = case.project.query(f"select id from {case.project.schema}_dbt_test__audit.failures_{case.name}_amt")
    assert sorted(row["id"] for row in stored) == [3, 4]


TEXTS = {
    "smallint": ["32767", "32768", "-32768", "-32769", " +7 ", "", "1.5", "1e2", "1 2", "٣"],
    "bigint": ["9223372036854775807", "9223372036854775808", "-9223372036854775808", "0" * 30 + "1", "9" * 1200],
    "decimal(4,2)": ["99.99", "99.994", "99.995", "-100", ".5", "5.", ".", "1e1", "1e-400", "1e99999", "1,5", "e5"],
    "real": ["3e38", "-2.5", "0", "x"],
    "date": [
        "2024-02-29",
        "2023-02-29",
        "1900-02-29",
        "2024-04-31",
        "2024-1-5",
        " 2024-01-05 ",
        "2024-00-10",
        "n/a",
        "",
    ],
    "timestamp": [
        "2024-02-29 23:59:59.5",
        "2024-02-29T01:02:03Z",
        "2024-02-30 01:00:00",
        "2024-02-29 25:00:00",
        "2024-02-29",
    ],
    "boolean": ["true", "F", "yes", "0", "maybe", ""],
}
POSTGRES_TEXTS = {
    "real": ["4e38", "1e-50", "1e-40"],
    "double precision": ["1e308", "2e308", "1e-400", "0e-400"],
    "numeric": ["1e400", "x"],
    "date": ["0000-01-01", "0001-01-01", "9999-12-31"],
    "timestamp with time zone": ["2024-01-01 10:00+15:59", "2024-01-01 10:00+16:00", "2024-01-01 10:00:00 UTC"],
    "time": ["23:59", "24:30", "1:02:03.4"],
    "uuid": ["123e4567-e89b-12d3-a456-426614174000", "123e4567"],
    "json": ['{"a": [1]}', "{a}"],
}


def plain_cast(project, text, kind):
    try:
        return project.query(f"select cast({literal(text)} as {kind}) as value")[0]["value"]
    except Exception:
        return None


@pytest.mark.parametrize(
    ("kind", "texts"),
    [*TEXTS.items(), *(pytest.param(*pair, marks=pytest.mark.engines("postgres")) for pair in POSTGRES_TEXTS.items())],
    ids=[*TEXTS, *(f"{kind} in Postgres" for kind in POSTGRES_TEXTS)],
)
async def test_try_cast_is_the_engines_cast_or_null(case, kind, texts):
    """A lone row is a constant, which a planner may try to cast ahead of time."""
    constants = case.other("constants")
    cast = f"{{{{ sluice.try_cast('raw', '{kind}') }}}} as value"
    test = check("sluice.expect_castable", "casts", None, {"severity": "warn"}, column_name="raw", to=kind)
    case.define(f"select id, raw, {cast} from ({select('id int, raw text', *enumerate(texts))}) as given", test)
    constants.define(
        " union all ".join(
            f"select id, {cast} from ({select('id int, raw text', row)}) as given" for row in enumerate(texts)
        )
    )
    run = await case.build()

    expected = [plain_cast(case.project, text, kind) for text in texts]
    for model in (case, constants):
        assert [row["value"] for row in case.project.query(f"select * from @{model.name} order by id")] == expected
    assert run.verdict("casts") == ("warn", expected.count(None))


async def test_a_number_is_cast_as_a_number(case):
    given = select("amt decimal(20,1)", "2.0", "99999999999")
    narrow = "int" if case.engine in ("duckdb", "postgres", "databricks") else "decimal(9,0)"  # Elsewhere int is wide.
    case.define(f"select {{{{ sluice.try_cast('amt', '{narrow}') }}}} as value from ({given}) as given")
    await case.build()
    assert case.rows() == [None, 2]


@pytest.mark.engines("duckdb", "postgres")
def test_mistakes_are_reported_before_any_write(project):
    def cast_to(name, kind):
        return check("sluice.expect_castable", name, "drop", column_name="amt", to=kind)

    project.model(
        "orders",
        amounts((1, 1)),
        cast_to("cut", "decimal(10"),
        cast_to("sql", "int) or (1"),
        cast_to("rare", "interval"),
    )
    project.model("keyed", amounts((1, 1)), **MERGE, meta={"quarantine_only": "id"})
    project.model("step", amounts((1, 1)), materialized="ephemeral", meta={"quarantine_only": "amt"})
    project.model("slip", amounts((1, 1)), expect("positive", "amt > 0", "drop"), meta={"quarantine_onyl": "amt"})
    output = project.dbt("build", ok=False).output
    assert 'rule cut: `to` is "decimal(10"' in output and 'rule sql: `to` is "int) or (1"' in output
    assert ("rule rare" in output) == (project.engine.name == "postgres")
    assert "has the unique_key id" in output and "step: `quarantine_only` works on" in output
    assert "Write `quarantine_only`" in output and not project.relations()


@pytest.mark.engines("duckdb", "postgres", "databricks", "snowflake")
async def test_an_offset_is_not_dropped_and_a_short_year_is_not_guessed(case):
    kind = "timestamp_ntz" if case.engine == "databricks" else "timestamp"
    texts = select("id int, raw text", (1, "2024-03-01T10:00:00+05:00"), (2, "2024-03-01 10:00:00"), (3, "01-02-03"))
    case.define(f"select id, {{{{ sluice.try_cast('raw', '{kind}') }}}} as ts from ({texts}) as given")
    await case.build()
    assert case.rows("id, extract(hour from ts)")[:2] == [(1, 5), (2, 10)]
    assert case.engine == "snowflake" or case.rows("id, ts")[2] == (3, None)
