"""`store_failures_as` gives the rows behind a rule's count, wherever they went."""

import pytest

from harness.declare import check, expect, select
from harness.operations import operate
from suite.shorthand import APPEND

COLUMNS = "id int, code text, parent int, email text"
ROWS = select(COLUMNS, (1, "a", 1, "one@x"), (2, None, 1, "two@x"), (3, "z", 1, "three@x"), (4, "b", 9, "four@x"))
ROWS += " union all " + select(COLUMNS, (5, "c", 1, "five@x"), (6, "c", 1, "six@x"))
KINDS = pytest.mark.parametrize("kind", ["table", "view"])


def stored(case, name, columns="id"):
    rows = case.project.query(
        f"select {columns} from {case.project.schema}_dbt_test__audit.{case.name}_{name} order by 1"
    )
    return rows if columns == "*" else [row[columns] for row in rows]


@KINDS
@pytest.mark.parametrize("action", ["quarantine", "drop", "warn"])
async def test_dbts_own_tests_store_the_rows_that_they_count(case, action, kind):
    parent = case.other("parent")
    parent.define(select("id int", 1))

    def rule(test, **arguments):
        return check(test, f"{case.name}_{test}", action, {"store_failures_as": kind}, **arguments)

    tests = [
        rule("not_null", column_name="code"),
        rule("accepted_values", column_name="code", values=["a", "b", "c"]),
        rule("relationships", column_name="parent", to=parent.ref, field="id"),
        rule("unique", column_name="code"),
    ]
    case.define(f"-- depends_on: {parent.sql}\n{ROWS}", *tests)
    expected = {"not_null": [2], "accepted_values": [3], "relationships": [4], "unique": [5, 6]}
    for command in ("build", "test"):
        outcome = await case.dbt(command)
        assert {name: stored(case, name) for name in expected} == expected
        assert all(outcome.verdict(f"{case.name}_{name}") == ("warn", len(ids)) for name, ids in expected.items())

    case.offer(f"-- depends_on: {parent.sql}\nselect * from ({ROWS}) as given where id = 1")
    await case.build()
    assert [stored(case, name) for name in expected] == [[]] * 4


@KINDS
async def test_limit_and_excluded_columns_are_honoured(case, kind):
    tests = [
        check("unique", f"{case.name}_held", "quarantine", {"store_failures_as": kind, "limit": 1}, column_name="code"),
        check("not_null", f"{case.name}_warned", "warn", {"store_failures_as": kind}, column_name="code"),
        expect(f"{case.name}_dropped", "parent = 1", "drop", store_failures_as=kind),
    ]
    case.define(ROWS, *tests, **APPEND, meta={"quarantine_exclude": ["email"]})
    outcome = await case.build()
    assert (outcome.verdict(f"{case.name}_held"), len(stored(case, "held"))) == (("warn", 2), 1)
    assert stored(case, "warned", "*") == [{"id": 2, "code": None, "parent": 1}]
    assert stored(case, "dropped", "*") == [{"id": 4, "code": "b", "parent": 9}]
    assert "email" not in case.columns("__dropped")


@KINDS
@pytest.mark.parametrize("built_before", [True, False], ids=["rebuild", "first_build"])
async def test_the_rows_that_block_a_write_are_its_tests_failures(case, kind, built_before):
    rule = check("not_null", f"{case.name}_given", "fail", {"store_failures_as": kind}, column_name="code")
    case.define(f"select * from ({ROWS}) as given where id = 1", rule)
    if built_before:
        await case.build()
    case.offer(ROWS)
    await case.dbt("run", ok=False)
    assert (await case.dbt("test", ok=False)).verdict(f"{case.name}_given") == ("fail", 1)
    assert stored(case, "given") == [2]

    case.offer(f"select * from ({ROWS}) as given where id = 1")
    await case.build()
    assert stored(case, "given") == []


@pytest.mark.parametrize("materialized", ["view", "table"])
def test_the_flag_stores_the_failures_of_every_rule(project, materialized):
    rule = check("sluice.expect_all", "both", "drop", rules={"known": "code <> 'z'", "near": "parent = 1"})
    project.model("people", ROWS, rule, materialized=materialized)
    project.dbt("build", "--store-failures")
    rows = project.query(f"select * from {project.schema}_dbt_test__audit.both")
    found = {row["id"]: row["_sluice_rules"] for row in rows}
    assert found == {2: ["known"], 3: ["known"], 4: ["near"]}


@KINDS
@pytest.mark.parametrize("action", ["quarantine", "drop"])
def test_erase_reaches_them(project, action, kind):
    project.model("people", ROWS, check("unique", "once", action, {"store_failures_as": kind}, column_name="code"))
    project.dbt("build")
    (said,) = operate(project, ("erase", {"model": "people", "where": "email = 'five@x'", "reason": "A request"}))
    assert said.ok, said.text
    assert project.query(f"select email from {project.schema}_dbt_test__audit.once") == [{"email": "six@x"}]
