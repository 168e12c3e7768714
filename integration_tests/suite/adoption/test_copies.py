"""`keep_one_copy`: of rows that are equal in every column, one is written."""

import pytest

from harness.declare import check, select
from suite.shorthand import APPEND, MERGE

COLUMNS = "id int, code text, amt int"
ROWS = [(1, "a", None)] * 3 + [(2, "b", 5), (2, "b", 5), (2, "b", 6), (3, "c", 7), (None, None, 8), (None, None, 8)]


def one_copy(name, column="id", action="quarantine"):
    return check("unique", name, action, {"meta": {"keep_one_copy": True}}, column_name=column)


@pytest.mark.parametrize("config", [{}, {"materialized": "view"}, APPEND], ids=["table", "view", "append"])
async def test_one_copy_is_written_unless_the_key_has_other_values_too(case, config):
    case.define(select(COLUMNS, *ROWS), one_copy("by_id"), one_copy("by_code", "code"), **config)
    run = await case.build()
    assert case.rows() == [(None, None, 8), (None, None, 8), (1, "a", None), (3, "c", 7)]
    assert case.held("id, amt") == [(1, None), (1, None), (2, 5), (2, 5), (2, 6)]
    assert run.verdict("by_id") == run.verdict("by_code") == ("warn", 5)


@pytest.mark.parametrize("config", [APPEND, MERGE], ids=["append", "merge"])
async def test_copies_in_a_later_batch_and_a_replay_never_double_a_row(case, config):
    case.define(select(COLUMNS, (1, "a", 1)), one_copy("once"), **config)
    await case.build()
    case.offer(select(COLUMNS, (1, "a", 1), (2, "b", 2), (2, "b", 2)))
    await case.build()
    assert case.rows("id") == [1, 2]
    case.offer(select(COLUMNS))
    await case.build(sluice_replay=True)
    assert case.rows("id") == [1, 2]


async def test_copies_that_are_written_still_break_the_rule(case):
    case.define(select(COLUMNS, (1, "a", 1), (1, "a", 1)), one_copy("once", action="warn"))
    assert ((await case.build()).verdict("once"), case.rows("id")) == (("warn", 1), [1, 1])


async def test_an_ordering_keeps_the_same_copy(case):
    rows = [(number, f"code {number}", 1) for number in range(40)] * 3
    first = check("unique", "by_code", "drop", {"meta": {"keep_first_by": "amt"}}, column_name="code")
    case.define(select(COLUMNS, *rows), one_copy("by_id", action="drop"), first)
    await case.build()
    assert case.rows("id") == list(range(40))
