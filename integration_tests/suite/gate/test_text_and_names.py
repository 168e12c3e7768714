"""Users' text stays text, and their names stay theirs."""

import pytest

from harness.declare import check, expect, select
from suite.shorthand import MERGE, STRICT


def escaped(case, text):
    return text.replace("'", "\\'" if case.engine in ("databricks", "bigquery") else "''")


async def test_an_apostrophe_means_the_same_everywhere(case):
    condition = f"""item <> '{escaped(case, "chef's")}'"""
    case.define(
        select("item text", "chef's", "chefs"),
        check("sluice.expect_all", "named", "quarantine", rules={"not the chef's": condition}),
        check("accepted_values", "raw", "warn", column_name="item", values=["chef's"]),
        check("accepted_values", "ready", "warn", column_name="item", values=[escaped(case, "chef's")]),
        check(
            "accepted_values", "plain", None, {"severity": "warn"}, column_name="item", values=[escaped(case, "chef's")]
        ),
    )
    run = await case.build()
    assert case.held("item, _sluice_rules") == [("chef's", ["not the chef's"])]
    assert [run.verdict(name) for name in ("raw", "ready", "plain")] == [("warn", 1)] * 3
    assert ("not the chef's", condition) in [(rule["name"], rule["condition"]) for rule in case.events("rule")]


@pytest.mark.both_materializations
@pytest.mark.parametrize("ending", ["-- the end", ";", "; -- the end"])
async def test_comments_and_a_final_semicolon(case, ending):
    condition = "n > 0 -- isn't negative\nand n < 9 -- nor large"
    rules = [expect("small", condition, "quarantine", where="n <> 20 -- exempt")]
    case.define(select("n int", -1, 1, 10, 20) + f"\n{ending}\n", *rules, post_hook="{{ sluice.apply_constraints() }}")
    await case.build()
    assert (case.rows(), case.held("n")) == ([1, 20], [-1, 10])
    assert case.events("rule")[0]["condition"] == condition
    assert case.refuses("10") == case.constraints


async def test_braces_percent_signs_and_backslashes_stay_text(case):
    name = "100% {ok} {{ 1 + 1 }} ${x} %s \\n $$"
    rows = select("code text", "{{ 1 + 1 }}", "50%", "%s", "a\\b", "{x}")
    case.define(rows, check("sluice.expect_all", "odd", "fail", rules={name: "code like '{x}%' or code = '--'"}))
    await case.build(ok=False)
    assert case.blocked("code, _sluice_rules") == [(code, [name]) for code in ("%s", "50%", "a\\b", "{{ 1 + 1 }}")]
    assert [rule["name"] for rule in case.events("rule")] == [name]


@pytest.mark.both_materializations
async def test_column_names_keep_their_case_and_order(case):
    names = ["user", "Unit Price", "Shop_ID"]
    user, price, shop = map(case.quote, names)
    delta = {"tblproperties": {"delta.columnMapping.mode": "name"}} if case.engine == "databricks" else {}
    case.define(
        f"select 'a' as {user}, 1 as {price}, 1 as {shop} union all select 'b', null, 2",
        columns=[{"name": "Unit Price", "quote": True, "data_tests": [check("not_null", "priced", "quarantine")]}],
        materialized="incremental",
        post_hook="{{ sluice.apply_constraints() }}",
        **delta,
    )
    await case.build()
    await case.build()
    assert case.columns() == case.columns("__quarantine")[:3] == names
    assert (case.rows(shop), case.held(shop)) == ([1, 1], [2])
    assert case.refuses("'c', null, 3") == case.constraints


async def test_rules_that_share_a_long_beginning_get_a_constraint_each(case):
    long = "a_rule_with_a_name_that_goes_on_and_on_" * 4
    rules = check("sluice.expect_all", "long", "drop", rules={f"{long}1": "n > 0", f"{long}2": "n < 9"})
    case.define(select("n int", -1, 1, 10), rules, post_hook="{{ sluice.apply_constraints() }}")
    await case.build()
    assert (case.rows(), case.refuses("-1"), case.refuses("10")) == ([1], True, True)


@pytest.mark.may_be_empty
async def test_models_that_share_a_long_beginning_get_a_quarantine_each(case):
    twin, reader = case.other("twin"), case.other("reader")
    long = case.name.ljust(120 if case.engine == "databricks" else 58, "x")
    for number, model in enumerate([case, twin], 1):
        model.define(select("n int", -number), expect("positive", "n > 0", "quarantine"), alias=f"{long}{number}")
    held = [f"select {i} as i, n from {{{{ sluice.quarantine_of({m.ref}) }}}} as q" for i, m in [(1, case), (2, twin)]]
    reader.define(" union all ".join(held))
    await case.build()
    assert reader.rows() == [(1, -1), (2, -2)]


async def test_one_alias_in_two_schemas_and_one_rule_name_on_two_models(case):
    twin = case.other("twin")
    case.define(select("n int", 1, 2), expect("fine", "n = 1", "quarantine"))
    twin.define(select("n int", 1, 2, 3), expect("fine", "n = 2", "quarantine"), alias=case.name, schema="other")
    await case.build()
    elsewhere = case.project.query(f"select n from {case.project.schema}_other.{case.name}__quarantine order by n")
    assert (case.held("n"), elsewhere) == ([2], [{"n": 1}, {"n": 3}])
    assert [model.events("rule")[0]["failed_records"] for model in (case, twin)] == [1, 2]


async def test_versions_of_a_model_have_their_own_rules(case):
    versions = [{"v": v, "data_tests": [expect(f"is_{v}", f"n = {v}", "quarantine")]} for v in (1, 2)]
    model = {"name": case.name, "config": {"materialized": "table"}, "versions": versions}
    case.project.write(f"models/{case.name}.yml", {"models": [model]})
    for v in (1, 2):
        case.project.write(f"models/{case.name}_v{v}.sql", select("n int", 1, 2))
    await case.build()
    assert [case.rows("n", suffix) for suffix in ("_v1", "_v1__quarantine", "_v2", "_v2__quarantine")] == [
        [1],
        [2],
        [2],
        [1],
    ]
    assert sorted((rule["node_id"][-2:], rule["name"]) for rule in case.events("rule")) == [
        ("v1", "is_1"),
        ("v2", "is_2"),
    ]


@pytest.mark.parametrize("column", ["_sluice_rules", "_sluice__own"])
async def test_a_column_named_like_sluices_is_refused_by_name(case, column):
    case.define(f"select 1 as n, 'x' as {column}", expect("positive", "n > 0", "quarantine"))
    run = await case.build(ok=False)
    assert column in run.message.lower()
    assert case.relations() == set()


# On BigQuery a table's alias hides a column of the same name.
WORDS = """
    again changes compared converted copied copies counted decided decisions discarded failing fitted flagged folded
    given held input judged keyed numbered offered passing printed ranked related removed replaced staged stored
    versions waivers withheld written
"""


async def test_a_column_may_have_any_word_of_sluices_sql_for_its_name(case):
    words = WORDS.upper() if case.project.engine.name == "snowflake" else WORDS
    columns = ", ".join(f"{case.quote(word)} int" for word in words.split())
    once = check("unique", "once", "quarantine", column_name="copies")

    def offer(*rows):
        filled = [(*row, *[row[0]] * len(WORDS.split())) for row in rows]
        case.define(select(f"id int, amt int, {columns}", *filled), STRICT, once, **MERGE)

    offer((1, 1), (2, -2), (3, -3))
    await case.build()
    await case.operate("correct", where="held = 2", set={"amt": "stored"}, reason="Asked")
    offer((3, 3), (4, -4))
    await case.build()
    assert (case.rows("id, amt"), case.held("id")) == ([(1, 1), (2, 2), (3, 3)], [4])
