"""The gate's verdict is the test's result, in the same run or in a later one."""

import pytest

from harness.declare import check, expect, select


def negatives(count):
    return select("n int", *range(-count, 0))


async def test_a_separate_test_run_agrees_with_the_gate(case):
    case.define(
        negatives(4),
        expect("positive", "n > 0", "fail", error_if=">5"),
        materialized="incremental",
        incremental_strategy="append",
    )
    for _ in range(2):
        await case.dbt("run")
        run = await case.dbt("test")
        assert run.verdict("positive") == ("warn", 4)
    assert case.rows("count(*)") == [8]


async def test_a_changed_rule_scans_the_table(case):
    case.define(
        select("n int", -1, 1, 2), expect("kept", "n > 0", "drop"), expect("liked", "n > 0", "warn", error_if=">1")
    )
    await case.dbt("run")
    case.define(
        select("n int", -1, 1, 2), expect("kept", "n > 1", "drop"), expect("liked", "n > 5", "warn", error_if=">1")
    )
    run = await case.dbt("test", ok=False)
    assert (run.verdict("kept"), run.verdict("liked")) == (("fail", 1), ("warn", 2))


async def test_what_another_writer_put_there_warns_and_fails_a_rescan(case):
    case.define(
        select("n int", 1, 2),
        expect("positive", "n > 0", "quarantine"),
        check("unique", "once", "drop", column_name="n"),
    )
    await case.dbt("run")
    case.project.query(f"insert into @{case.name} values (-1), (2)")
    run = await case.dbt("test")
    assert (run.verdict("positive"), run.verdict("once")) == (("warn", 1), ("warn", 2))
    run = await case.dbt("test", ok=False, sluice_rescan=True)
    assert (run.verdict("positive"), run.verdict("once")) == (("fail", 1), ("fail", 2))


@pytest.mark.parametrize("blocking", [{}, {"error_if": "!= 0"}], ids=["fail", "written_threshold"])
async def test_a_rule_fails_its_test_while_it_blocks_the_latest_write(case, blocking):
    tests = [
        expect("positive", "n > 0", "quarantine" if blocking else "fail", **blocking),
        expect("small", "n < 9", "drop"),
    ]
    case.define(select("n int", 1), *tests)
    await case.dbt("run")
    case.offer(select("n int", -1, -2, 3, 10))
    await case.dbt("run", ok=False)
    run = await case.dbt("test", ok=False)
    assert (run.verdict("positive"), run.verdict("small")) == (("fail", 2), ("pass", 0))
    assert "it blocked the model's latest write" in run.said

    case.offer(select("n int", 2))
    await case.dbt("run")
    assert (await case.dbt("test")).verdict("positive") == ("pass", 0)


async def test_a_percentage_leaves_the_other_threshold_and_the_count_as_they_were(case):
    def listed(name, **config):
        return check("accepted_values", name, None, config, column_name="n", values=[1], quote=False)

    case.define(
        select("n int", *[1] * 10, *[2] * 10),
        listed("plain", error_if=">5"),
        listed("mixed", error_if=">5", warn_if=">1%"),
        listed("rare", error_if=">5", warn_if=">60%"),
        expect("limited", "n = 1", limit=2, warn_if=">40%", error_if=">5"),
    )
    run = await case.build()
    assert run.verdict("mixed") == run.verdict("plain") == ("warn", 1)
    assert (run.verdict("rare")[0], run.verdict("limited")) == ("pass", ("warn", 2))


async def test_a_remainder_in_a_threshold_is_no_percentage(case):
    case.define(
        select("n int", *[1] * 10, *[2] * 10),
        expect("odd", "n = 1", error_if="% 2 = 1"),
        expect("odd_rule", "n = 1", "warn", error_if="% 2 = 1"),
    )
    run = await case.build()
    assert run.verdict("odd") == run.verdict("odd_rule") == ("warn", 10)


async def test_a_percentage_works_on_an_ordinary_test(case):
    limits = {"warn_if": ">20%", "error_if": ">50%"}
    case.define(
        select("n int", 1, 2, 2, 2, None),
        check("not_null", "one_in_five", None, limits, column_name="n"),
        expect("two_in_five", "n = 2", **limits),
        check("accepted_values", "three_in_five", None, limits, column_name="n", values=[1], quote=False),
        expect("one_in_one", "n = 2", where="n < 2", **limits),
    )
    run = await case.build(ok=False)
    names = ["one_in_five", "two_in_five", "three_in_five", "one_in_one"]
    assert [run.verdict(name) for name in names] == [("pass", 0), ("warn", 2), ("fail", 3), ("fail", 1)]


async def test_the_override_withholds_and_blocks_nothing(case):
    config = {
        "materialized": "incremental",
        "incremental_strategy": "append",
        "post_hook": "{{ sluice.apply_constraints() }}",
    }
    case.define(
        select("n int", 1, -1), expect("positive", "n > 0", "quarantine"), expect("small", "n < 9", "fail"), **config
    )
    await case.build()
    case.offer(select("n int", -2, 10))
    run = await case.build(sluice_override="Warn")
    assert (case.rows(), case.held("n")) == ([-2, 1, 10], [-1])
    assert run.verdict("positive") == run.verdict("small") == ("warn", 1)
    assert case.events("write")[-1]["run_mode"] == "override"
