"""Rules that are kept in a table."""

import pytest

from harness.declare import check, select

TIDY = "name,constraint,tag,on_violation\npositive,n > 0,validity,\nsmall,n < 9,validity,drop\nodd,n % 2 = 1,taste,\n"
TYPED = (
    "\ufeff Name ,CONSTRAINT,Owner,Tag,On Violation\r\n"
    " positive , n > 0 ,x, Validity\u00a0,\r\n,,,,\r\nsmall,n < 9;,y,VALIDITY, Drop \r\nodd,n % 2 = 1,,taste,\r\n"
)


def define(case, rules, **arguments):
    rule = check("sluice.expect_all", "listed", "quarantine", rules_from=rules.ref, **arguments)
    case.define(f"-- depends_on: {rules.sql}\n{select('n int', -1, 2, 10)}", rule)


def table_of(case, *rows):
    columns = ", ".join(f"{case.quote(name)} text" for name in ("name", "constraint", "tag", "on_violation"))
    rules = case.other("rules")
    rules.define(select(columns, *rows), materialized="view")
    return rules


def assert_the_validity_rules_ran(case):
    assert (case.rows(), case.held("n, _sluice_rules")) == ([2], [(-1, ["positive"])])
    assert [(rule["name"], rule["action"]) for rule in case.events("rule")] == [
        ("positive", "quarantine"),
        ("small", "drop"),
    ]


@pytest.mark.parametrize(
    "text", [TIDY, pytest.param(TYPED, marks=pytest.mark.engines("duckdb", "postgres"))], ids=["tidy", "typed"]
)
async def test_a_seed_gives_the_rules_with_its_tag(case, text):
    rules = case.other("rules")
    case.project.write(f"seeds/{rules.name}.csv", text)
    case.project.write(f"seeds/{rules.name}.yml", {"seeds": [{"name": rules.name, "config": {"quote_columns": True}}]})
    define(case, rules, tag="validity")
    await case.build()
    assert_the_validity_rules_ran(case)


async def test_a_model_gives_its_rules_however_they_are_typed(case):
    rules = table_of(
        case,
        (" positive ", "n > 0 ", " Validity", ""),
        (None, " ", None, None),
        ("small", "n < 9", "VALIDITY.", " Drop"),
    )
    define(case, rules, tag=" validity")
    await case.build()
    assert_the_validity_rules_ran(case)


async def test_a_source_gives_its_rules(case):
    rules = table_of(case, ("positive", "n > 0", "a", None), ("small", "n < 9", "b", "drop"))
    case.define("select 1 as n")
    await case.build()
    source = {"name": case.name, "schema": case.project.schema, "tables": [{"name": "kept", "identifier": rules.name}]}
    case.project.write(f"models/{case.name}_source.yml", {"sources": [source]})
    case.selected.remove(rules.name)
    case.define(
        select("n int", -1, 2, 10),
        check("sluice.expect_all", "listed", "quarantine", rules_from=f"source('{case.name}', 'kept')"),
    )
    await case.build()
    assert_the_validity_rules_ran(case)


async def test_every_fault_in_the_table_is_named_at_once(case):
    faulty = [
        ("twice", "n > 0", "a", None),
        ("Twice ", "n > 1", "a", None),
        ("empty", " ", "a", None),
        (None, "n > 2", "a", None),
    ]
    define(case, table_of(case, *faulty, ("odd", "n > 3", "a", "quarentine")), tag=["a", "nothing"])
    run = await case.build(ok=False)
    for cause in (
        "twice",
        "the constraint is empty",
        "has no name",
        "Write quarantine",
        'no rule with the tag "nothing"',
    ):
        assert cause in run.message
    assert case.relations() == set()


async def test_more_than_a_thousand_rules_are_refused(case):
    rules = case.other("rules")
    eleven = f"({select('n int', *range(11))})"
    columns = f"concat(a.n, '_', b.n, '_', c.n) as name, 'n > 0' as {case.quote('constraint')}"
    rules.define(f"select {columns} from {eleven} as a, {eleven} as b, {eleven} as c", materialized="view")
    define(case, rules)
    run = await case.build(ok=False)
    assert "more than 1,000 rules" in run.message
