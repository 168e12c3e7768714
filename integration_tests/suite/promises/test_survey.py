"""After an incremental write, one scan serves the tests of a model's rules. The oracle is the ordinary test."""

import re

import pytest

from harness.declare import Sql, check, expect, select
from harness.statements import statements_of
from suite.shorthand import APPEND, STRICT, amounts

COLUMNS = "id int, amt int, code text"
STORED = [(1, -1, "a"), (1, 5, "x"), (1, None, "x"), (2, -7, None), (None, 3, "b"), (None, 4, "b")]
TESTS = {
    "given": ("not_null", {}, {"column_name": "amt"}),
    "scoped": ("not_null", {"where": "id > 1"}, {"column_name": "code"}),
    "clean": ("sluice.expect", {}, {"condition": "amt between -10 and 10 or amt is null"}),
    "half": ("sluice.expect", {"warn_if": ">= 40%"}, {"condition": "amt > 0"}),
    "most": ("sluice.expect", {"warn_if": ">= 50%"}, {"condition": "amt > 0"}),
    "several": ("sluice.expect_all", {}, {"rules": {"low": "amt > -5", "named": "code <> 'x'"}}),
}


def scans_of(case, run):
    """The statements of the case's tests that read its table."""
    tests = set(re.findall(r"On (test\.shop\.[\w.]+):", run.log))
    return [sql for test in tests for sql in statements_of(test, run.log) if re.search(rf"\.\W?{case.name}\b", sql)]


def declared(prefix, action):
    severity = {} if action else {"severity": "warn"}
    return [
        check(test, f"{prefix}_{name}", action, {**config, **severity}, **arguments)
        for name, (test, config, arguments) in TESTS.items()
    ]


async def test_stored_rows_give_the_results_of_the_ordinary_tests_with_no_scan_of_their_own(case):
    twin = case.other("twin")
    for model in (case, twin):
        model.define(select(COLUMNS, *STORED), **APPEND)
    await case.build()

    batch = select(COLUMNS, (3, 1, "a"))
    case.define(batch, *declared("rule", "warn"), **APPEND)
    twin.define(batch, *declared("plain", None), **APPEND)
    run = await case.build()
    for name in TESTS:
        status, failures = run.verdict(f"plain_{name}")
        assert run.verdict(f"rule_{name}") == (status, failures if status == "warn" else 0), name
    assert [name for name in TESTS if run.verdict(f"rule_{name}")[0] == "pass"] == ["clean", "most"]
    assert scans_of(case, run) == []


@pytest.mark.parametrize(("meta", "failures"), [({}, 3), ({"keep_first_by": "amt"}, 2)], ids=["all", "all_but_one"])
async def test_stored_duplicates_are_counted(case, meta, failures):
    case.define(select(COLUMNS, *STORED), **APPEND)
    await case.build()

    case.define(
        select(COLUMNS, (3, 1, "a")), check("unique", "once", "drop", {"meta": meta}, column_name="id"), **APPEND
    )
    run = await case.build()
    assert (run.verdict("once"), scans_of(case, run)) == (("warn", failures), [])


async def test_duplicates_with_a_percentage_are_counted_and_not_the_rows(case):
    case.define(select(COLUMNS, *STORED), **APPEND)
    await case.build()

    once = check("unique", "once", "warn", {"error_if": ">90%"}, column_name="id")
    case.define(select(COLUMNS, (3, 1, "a")), once, **APPEND)
    assert (await case.build()).verdict("once") == ("warn", 3)


async def test_duplicates_are_counted_in_a_table_that_lacks_the_column_which_orders_them(case):
    case.define(select("id int", 1, 1), **APPEND)
    await case.build()

    once = check("unique", "once", "drop", {"meta": {"keep_first_by": "amt desc"}}, column_name="id")
    case.define(amounts((2, 1), (2, 2)), once, **APPEND)
    assert (await case.build()).verdict("once")[0] == "warn"
    assert case.rows("id") == [1, 1, 2]


# Conditions that throw on a stored row, with the engines on which they do so and yet take the row of the batch.
EVERYWHERE = ("duckdb", "postgres", "databricks")
THROWING = {
    "cast": ("cast(code as int) > 0", EVERYWHERE),
    "sum": ("amt + 2147483000 > 0", EVERYWHERE),
    "minus": ("-amt < 0", EVERYWHERE),
    "function": ("date(day) >= '2020-01-01'", EVERYWHERE),
    "number_in_a_list": ("code in ('1', 2)", ("duckdb", "databricks")),
    "text_and_number": ("code > 0", ("databricks",)),
}


@pytest.mark.parametrize(
    "condition",
    [pytest.param(sql, id=name, marks=pytest.mark.engines(*engines)) for name, (sql, engines) in THROWING.items()],
)
async def test_a_rule_that_throws_on_a_stored_row_fails_its_test_and_not_the_model(case, condition):
    twin, columns = case.other("twin"), f"{COLUMNS}, day text"
    for model in (case, twin):
        model.define(select(columns, (1, 1000, "x", "n/a"), (2, Sql("-2147483647 - 1"), "x", "n/a")), **APPEND)
    await case.build()

    batch = select(columns, (3, 1, "1", "2024-01-01"))
    case.define(batch, expect("risky", condition, "warn"), expect("known", "id > 1", "warn"), **APPEND)
    twin.define(batch, expect("ordinary", condition), **APPEND)
    run = await case.build(ok=None)
    assert run.verdict("risky")[0] != "pass"
    assert run.verdict("ordinary")[0] != "pass"
    assert (run.run.status(case.name), case.rows("id"), run.verdict("known")) == ("success", [1, 2, 3], ("warn", 1))


@pytest.mark.parametrize("column", ["amt", "date"])
async def test_a_rule_on_a_column_that_the_table_lacks_does_not_fail_the_model(case, column):
    case.define(select("id int", 1), **APPEND)
    await case.build()

    case.define(
        select(f"id int, {column} int", (2, 1)), check("not_null", "given", "drop", column_name=column), **APPEND
    )
    await case.build(failed={"given": "error"})
    assert case.rows("id") == [1, 2]


async def test_a_run_without_tests_does_not_scan_the_table(case):
    case.define(amounts((1, 1)), STRICT, **APPEND)
    await case.build()

    def scans(run):
        return [sql for sql in run.statements if re.search(rf"from \S*\.\W?{case.name}\W?\s+where", sql)]

    assert len(scans(await case.build())) == 1
    assert scans(await case.dbt("run")) == []
