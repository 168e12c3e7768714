"""A rule is enforced, or the run says by name that it is not."""

import pytest

from harness.declare import check, select
from suite.shorthand import STRICT, amounts

FULL_WIDTH = "".join(chr(ord(letter) + 0xFEE0) for letter in "validity")
PARSER = "dbt-core-experimental-parser parse --no-version-check --no-send-anonymous-usage-stats"


def rule_table(case, *rows):
    rules = case.other("rules")
    rules.define(select(f"name text, {case.quote('constraint')} text, tag text", *rows))
    return rules


def ask_for(model, rules, tag):
    rule = check("sluice.expect_all", f"{model.name}_listed", "quarantine", rules_from=rules.ref, tag=tag)
    model.define(f"-- depends_on: {rules.sql}\n{amounts((1, 5), (2, -5), (3, 500))}", rule)


async def test_a_tag_in_full_width_letters_is_the_plain_one(case):
    rules = rule_table(case, ("positive", "amt > 0", "validity"), ("small", "amt < 100", FULL_WIDTH))
    ask_for(case, rules, "validity")
    await case.build()
    assert (case.rows("id"), case.held("id, _sluice_rules")) == ([1], [(2, ["positive"]), (3, ["small"])])


async def test_a_tag_that_no_test_asks_for_is_named(case):
    rules = rule_table(
        case,
        ("positive", "amt > 0", "validity"),
        ("small", "amt < 100", "validty"),
        ("odd", "mod(id, 2) = 1", "parity"),
    )
    ask_for(case, rules, "validity")
    ask_for(case.other("sibling"), rules, "parity")
    run = await case.build()
    notes = "\n".join(line for line in run.run.output.splitlines() if "no test asks for" in line.lower())
    assert "validty" in notes
    assert "parity" not in notes


@pytest.mark.engines("duckdb")
def test_the_parser_that_skips_sluices_hooks_is_named_in_the_error(project):
    project.model("orders", amounts((1, 5), (2, -5)), STRICT)
    run = project.dbt("build", "--use-v2-parser", "--v2-parser", PARSER, failed={"orders": "error"})
    assert "orders" not in project.relations()
    assert "--use-v2-parser" in run.message("orders")
