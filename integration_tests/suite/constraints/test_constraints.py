"""The engine itself refuses bad rows, from any writer."""

import re

import pytest

from harness.declare import check, expect, literal, select

HOOK = {"post_hook": "{{ sluice.apply_constraints() }}"}
APPEND = {"materialized": "incremental", "incremental_strategy": "append", **HOOK}
HAS_ID = check("not_null", "has_id", "drop", column_name="id")


def rows(*given):
    return select("id int, qty int", *given)


def constraint_ddl(run):
    ddl = r"\b(add|drop) constraint|(set|drop) not null|\bcheck \(|delta\.constraints"
    return [sql for sql in run.statements if re.search(ddl, sql)]


@pytest.mark.parametrize("allow_null", [True, False])
async def test_null_means_the_same_to_the_constraint_as_to_the_rule(case, allow_null):
    case.define(select("qty int", 4, None), expect("stocked", "qty > 0", "drop", allow_null), **HOOK)
    await case.build()
    assert case.rows() == ([None, 4] if allow_null else [4])
    assert (case.refuses("null"), case.refuses("-1")) == (not allow_null, True)


async def test_a_doubled_quote_means_the_same_to_the_constraint_as_to_the_rule(case):
    case.define(select("item text", "chef's", "chefs"), expect("named", "item = 'chef''s'", "quarantine"), **HOOK)
    await case.build()
    (written,), (held,) = case.rows(), case.held("item")
    assert (case.refuses(literal(written)), case.refuses(literal(held))) == (False, True)


@pytest.mark.both_materializations
@pytest.mark.parametrize("config", [HOOK, APPEND], ids=["table", "incremental"])
async def test_constraints_are_there_after_every_kind_of_build(case, config):
    case.define(rows((1, 1)), HAS_ID, **config)
    await case.build()
    assert case.refuses("null, 1")

    case.define(rows((1, 1)), HAS_ID, expect("stocked", "qty > 0", "drop"), **config)
    reruns = [[]] * (2 if case.engine == "databricks" else 3)
    for step, flags in enumerate([*reruns, ["--full-refresh"], []]):
        run = await case.build(*flags)
        assert case.refuses("null, 1") and case.refuses("1, -1")
        assert bool(constraint_ddl(run)) == (config is HOOK or step == 0 or bool(flags))


@pytest.mark.parametrize("after", [[expect("stocked", "qty >= 0", "drop")], []], ids=["loosened", "deleted"])
async def test_a_stale_constraint_does_not_refuse_a_row_that_is_now_allowed(case, after):
    case.define(rows((1, 1)), expect("stocked", "qty > 0", "drop"), HAS_ID, **APPEND)
    await case.build()
    case.define(rows((None, 0)), *after, **APPEND)
    await case.build()
    assert case.rows() == [(None, 0), (1, 1)]
    assert case.refuses("2, -1") == bool(after)


async def test_a_constraint_goes_with_its_column(case):
    mapped = {"tblproperties": {"delta.columnMapping.mode": "name"}} if case.engine == "databricks" else {}
    config = {**APPEND, **mapped, "on_schema_change": "sync_all_columns"}
    case.define(rows((1, 1)), expect("stocked", "qty > 0", "drop"), HAS_ID, **config)
    await case.build()
    case.define(select("id int", 2), HAS_ID, **config)
    await case.build()
    assert case.rows("id") == [1, 2]


async def test_a_tightened_rule_that_old_rows_break_leaves_the_old_constraint(case):
    case.define(rows((1, 1), (2, 2)), expect("stocked", "qty > 0", "drop"), **APPEND)
    await case.build()
    case.define(rows((3, 9)), expect("stocked", "qty > 5", "drop"), **APPEND)
    run = await case.build()
    assert "rule stocked: 2 rows in the table break it" in run.said
    assert (case.refuses("4, -1"), case.refuses("4, 1")) == (True, False)


async def test_only_tests_that_let_no_violation_in_become_constraints(case):
    tolerant = {
        "a": check("not_null", "warns", None, {"severity": "warn"}, column_name="a"),
        "b": check("not_null", "tolerates", None, {"error_if": ">5"}, column_name="b"),
        "c": check("not_null", "warn_rule", "warn", column_name="c"),
        "d": check("not_null", "fail_rule", "fail", {"error_if": ">5%"}, column_name="d"),
        "e": check("not_null", "opted_out", "drop", {"meta": {"constraint": False}}, column_name="e"),
    }
    strict = [
        check("not_null", "plain", column_name="f"),
        check("accepted_values", "listed", "fail", {"where": "a = 1"}, column_name="g", values=[1], quote=False),
    ]
    case.define(select(", ".join(f"{name} int" for name in "abcdefg"), (1,) * 7), *tolerant.values(), *strict, **HOOK)
    await case.build()
    assert not case.refuses("null, null, null, null, null, 1, 2")
    assert case.refuses("1, 1, 1, 1, 1, null, 1") and case.refuses("1, 1, 1, 1, 1, 1, 2")


async def test_a_plain_test_that_rows_break_still_fails_in_the_usual_way(case):
    case.define(rows((1, -1)), expect("stocked", "qty > 0"), **HOOK)
    run = await case.build(failed={"stocked": "fail"})
    assert (run.run.status(case.name), run.verdict("stocked")) == ("success", ("fail", 1))
    assert "rule stocked: 1 row in the table breaks it" in run.said


async def test_constraints_of_others_are_left_alone(case):
    case.define(rows((1, 1)), **APPEND)
    await case.build()
    table = f"@{case.name}"
    if case.engine == "duckdb":
        case.project.query(f"create or replace table {table} (id int not null, qty int check (qty < 9))")
    else:
        unchecked = " enable novalidate" * (case.engine == "snowflake")
        case.project.query(f"alter table {table} add constraint theirs check (qty < 9){unchecked}")
        case.project.query(f"alter table {table} alter column id set not null")

    for rules in ([HAS_ID, expect("stocked", "qty > 0", "drop")], []):
        case.define(rows((2, 2)), *rules, **APPEND)
        await case.build()
        assert (case.refuses("null, 1"), case.refuses("3, 10"), case.refuses("3, -1")) == (True, True, bool(rules))


async def test_the_hook_takes_constraints_of_its_own(case):
    hook = "{{ sluice.apply_constraints(not_null=['id'], checks={'qty_positive': 'qty > 0'}) }}"
    case.define(rows((1, 1)), **{**APPEND, "post_hook": hook})
    await case.build()
    run = await case.build()
    assert case.refuses("null, 1") and case.refuses("1, -1") and not constraint_ddl(run)


async def test_rows_that_break_the_hooks_own_constraint_are_an_error(case):
    case.define(rows((1, -1)), post_hook="{{ sluice.apply_constraints(checks={'qty_positive': 'qty > 0'}) }}")
    run = await case.build(ok=False)
    told = "its constraint refused the write" if case.engine == "databricks" else "1 row in the table breaks it"
    assert f"rule qty_positive: {told}" in run.said


async def test_what_cannot_be_a_constraint_is_passed_over(case):
    conditions = {
        "a subquery": "id in (select 1)",
        "a window": "qty <= max(qty) over ()",
        "the clock": "current_date is not null",
    }
    rules = [expect(what[-5:], condition, "drop") for what, condition in conditions.items()]
    case.define(rows((1, 1)), *rules, expect("wordy", "cast(qty as char(9)) <> 'select' and qty > 0", "drop"), **HOOK)
    run = await case.build()
    for what in conditions:
        assert f"rule {what[-5:]}: no constraint is made, because its condition uses {what}" in run.said
    assert case.refuses("1, -1")


@pytest.mark.engines("duckdb", "postgres")
async def test_a_hook_outside_the_transaction_commits(case):
    case.define(rows((1, 1)), HAS_ID, post_hook={"sql": HOOK["post_hook"], "transaction": False})
    await case.build()
    assert case.refuses("null, 1")


def test_the_hooks_need_no_dispatch_block(new_project):
    project = new_project(dispatch=None)
    config = {**APPEND, "pre_hook": "{{ sluice.drop_stale_constraints() }}"}
    project.model("stock", rows((1, 1)), expect("stocked", "qty > 0"), **config)
    project.dbt("build")
    project.model("stock", rows((2, 0)), expect("stocked", "qty >= 0"), **config)
    project.dbt("build")
    assert project.column("stock", "qty") == [0, 1]
    with pytest.raises(Exception, match=r"(?i)constraint"):
        project.query("insert into @stock values (3, -1)")
