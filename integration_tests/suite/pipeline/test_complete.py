"""`expect_complete` is broken while too much of a model upstream is held."""

from harness.declare import check
from suite.pipeline.stepping import orders
from suite.shorthand import STRICT

ROWS = orders((1, 90, 1), (2, -10, 1), (3, 50, 2), (4, 50, 2))


def complete(name, action="warn", **arguments):
    return check("sluice.expect_complete", name, action, **arguments)


def through_a_view(case, rows, *tests):
    view, gold = case.other("view"), case.other("gold")
    case.define(rows, STRICT)
    view.define(f"select * from {case.sql}", materialized="view")
    gold.define(f"select count(*) as orders from {view.sql}", *tests)
    return gold


async def test_each_argument_draws_its_own_line(case):
    limits = {
        "any": ({}, "warn"),
        "one": ({"max_held": 1}, "pass"),
        "many": ({"max_held": "1,000"}, "pass"),
        "quarter": ({"of": case.ref, "max_held": "25 %"}, "pass"),
        "fifth": ({"of": case.name.upper(), "max_held": "20%"}, "warn"),
        "worth": ({"max_held": "5%", "measure": "amt"}, "pass"),
        "less_worth": ({"max_held": "4.9%", "measure": "AMT"}, "warn"),
        "sum": ({"max_held": 9.5, "measure": "amt"}, "warn"),
        "second_day": ({"where": "ts = 2"}, "pass"),
        "first_day": ({"where": "ts = 1", "max_held": "49%"}, "warn"),
    }
    through_a_view(case, ROWS, *(complete(name, **arguments) for name, (arguments, _) in limits.items()))
    expected = {name: status for name, (_, status) in limits.items()}
    for command in ("build", "test"):
        outcome = await case.dbt(command)
        assert {name: outcome.run.status(name) for name in limits} == expected


async def test_a_held_row_without_a_value_weighs_as_the_average(case):
    tests = complete("under", measure="amt", max_held="49%"), complete("over", measure="amt", max_held="50%")
    through_a_view(case, orders((1, 90, 1), (2, None, 1)), *tests)
    outcome = await case.build()
    assert (outcome.run.status("under"), outcome.run.status("over")) == ("warn", "pass")


async def test_an_ordinary_test_fails_after_the_write_and_passes_once_nothing_is_held(case):
    gold = through_a_view(case, ROWS, complete("whole", None))
    assert (await case.build(ok=False)).verdict("whole") == ("fail", 1) and gold.rows() == [3]
    await case.operate("discard", where="id = 2", reason="A test order")
    assert (await case.dbt("test")).verdict("whole") == ("pass", 0)


async def test_a_wrong_measure_stops_the_write(case):
    gold = through_a_view(case, ROWS, complete("whole", measure="price"))
    outcome = await case.build(failed={gold.name: "error"})
    assert "`measure` is price, which is not a column" in outcome.run.message(gold.name) and "" not in gold.relations()


async def test_a_wrong_condition_stops_the_write_and_is_named(case):
    gold = through_a_view(case, ROWS, complete("whole", where="price > 0"))
    outcome = await case.build(failed={gold.name: "error"})
    assert f"{gold.name}, rule whole: " in outcome.said and "" not in gold.relations()


def test_a_wrong_declaration_is_refused_before_any_write(project):
    for name in ("orders", "refunds", "aside"):
        project.model(name, ROWS, check("not_null", f"{name}_id", "quarantine", column_name="id"))
    project.model("both", "select * from {{ ref('orders') }} union all select * from {{ ref('refunds') }}")
    wrong = {
        "by_name": (complete("by_name", of="aside"), "not a model that this one is built from"),
        "by_ref": (complete("by_ref", of="ref('aside')"), "not a model that this one is built from"),
        "unruled": (complete("unruled", of="both"), "has no rule and so holds no row"),
        "fraction": (complete("fraction", max_held=0.05), "or a percentage"),
        "unclear": (complete("unclear", measure="amt"), "Name it in `of`: orders or refunds"),
        "holding": (complete("holding", "quarantine"), "Use `warn` or `fail`"),
    }
    project.model("gold", "select * from {{ ref('both') }}", *(test for test, _ in wrong.values()))
    lines = project.dbt("build", ok=False).output.splitlines()
    for name, (_, problem) in wrong.items():
        assert [line for line in lines if f"rule {name}: " in line and problem in line], name
    assert not project.relations()
