"""Offering held rows to today's rules again."""

import pytest

from harness.declare import check, expect, select
from suite.shorthand import APPEND, MERGE


def rows(*given):
    return select("id int, qty int", *given)


@pytest.mark.parametrize("config", [APPEND, MERGE], ids=["append", "merge"])
async def test_rows_that_pass_a_loosened_rule_are_written_once(case, config):
    case.define(rows((1, 1), (2, 0), (3, -3)), expect("positive", "qty > 0", "quarantine"), **config)
    await case.build()

    case.define(rows((4, 4)), expect("not_negative", "qty >= 0", "quarantine"), **config)
    await case.build(sluice_replay=True)
    after = ([1, 2, 4], [(3, ["not_negative"])])
    assert (case.rows("id"), case.held("id, _sluice_rules")) == after
    assert (case.writes()[-1], case.events("write")[-1]["run_mode"]) == (("written", 3, 2, 1, 1, 0), "replay")

    case.offer(rows())
    await case.build(sluice_replay=True)
    assert (case.rows("id"), case.held("id, _sluice_rules")) == after


@pytest.mark.may_be_empty
async def test_a_row_corrected_in_the_quarantine_is_written(case):
    case.define(rows((1, -1), (1, -1)), expect("positive", "qty > 0", "quarantine"), **APPEND)
    await case.build()
    case.project.query(f"update @{case.name}__quarantine set qty = 1 where true")
    case.offer(rows())
    await case.build(sluice_replay=True)
    assert (case.rows(), case.held("id")) == ([(1, 1), (1, 1)], [])


@pytest.mark.may_be_empty
async def test_a_held_row_that_the_batch_offers_too_is_written_once(case):
    case.define(rows((1, 0)), expect("positive", "qty > 0", "quarantine"), **APPEND)
    await case.build()
    case.define(rows((1, 0)), expect("positive", "qty >= 0", "quarantine"), **APPEND)
    await case.build(sluice_replay=True)
    assert (case.rows(), case.held("id")) == ([(1, 0)], [])


async def test_an_orphan_is_written_once_its_parent_arrives(case):
    shops = case.other("shops")
    shops.define(select("id int", 1))
    rule = check("relationships", "known", "quarantine", column_name="qty", to=shops.ref, field="id")
    case.define(f"-- depends_on: {shops.sql}\n{rows((1, 1), (2, 2))}", rule, **MERGE)
    await case.build()
    shops.offer(select("id int", 1, 2))
    case.offer(f"-- depends_on: {shops.sql}\n{rows()}")
    await case.build(sluice_replay=True)
    assert (case.rows("id"), case.held("id")) == ([1, 2], [])


async def test_a_newer_row_is_never_overwritten(case):
    strict, loose = (expect("positive", condition, "quarantine") for condition in ("qty > 0", "qty > -99"))
    case.define(rows((1, -1), (2, -2), (3, 3), (4, 4), (4, -4)), strict, **MERGE)
    await case.build()
    case.offer(rows((1, -11), (3, -33)))
    await case.build()

    case.define(rows((2, 22)), loose, **MERGE)
    await case.build(sluice_replay=True)
    assert case.rows() == [(1, -11), (2, 22), (3, -33), (4, 4)]
    assert case.held("id, qty") == [(4, -4)]  # It came with the table's row, so either may be the newer.


@pytest.mark.may_be_empty
async def test_a_held_row_is_not_lost_to_a_rule_that_now_drops_it(case):
    positive = expect("positive", "qty > 0", "quarantine")
    case.define(rows((1, -1)), positive, **APPEND)
    await case.build()
    case.define(rows(), expect("positive", "qty > -9", "quarantine"), expect("later", "id > 1", "drop"), **APPEND)
    await case.build(sluice_replay=True)
    assert (case.rows(), case.held("id, _sluice_rules")) == ([], [(1, ["later"])])
