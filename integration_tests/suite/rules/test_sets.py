"""`unique` and `relationships` at the gate."""

import pytest

from harness.declare import check, select
from suite.shorthand import APPEND, MERGE


def unique(column, **config):
    return check("unique", "once", "quarantine", config, column_name=column)


def rows(*given):
    return select("id int, v int", *given)


async def test_a_whole_duplicate_group_is_withheld_and_null_passes(case):
    case.define(rows((1, 1), (1, 2), (2, 1), (None, 1), (None, 2)), unique("id"))
    run = await case.build()
    assert (case.rows("id"), case.held("id"), run.verdict("once")) == ([None, None, 2], [1, 1], ("warn", 2))


async def test_keep_first_by_picks_one_and_never_the_null(case):
    case.define(rows((1, 1), (1, 3), (1, None), (2, 5), (2, 5)), unique("id", meta={"keep_first_by": "v desc"}))
    await case.build()
    assert (case.rows(), case.held("id, v")) == ([(1, 3), (2, 5)], [(1, None), (1, 1), (2, 5)])


async def test_rows_outside_a_where_are_no_duplicates_and_make_none(case):
    case.define(rows((1, 0), (1, 0), (1, 1), (2, 1), (2, 2)), unique("id", where="v > 0"), **APPEND)
    await case.build()
    case.offer(rows((1, 0), (1, 7), (3, 0)))
    await case.build()
    case.offer(rows((3, 1)))
    await case.build()
    assert (case.rows("id"), case.held("id, v")) == ([1, 1, 1, 1, 3, 3], [(1, 7), (2, 1), (2, 2)])


@pytest.mark.parametrize(
    ("config", "table"), [(APPEND, [(1, 1), (2, 2)]), (MERGE, [(1, 2), (2, 2)])], ids=["append", "merge"]
)
async def test_a_key_that_the_table_has_is_a_duplicate_unless_it_is_an_update(case, config, table):
    case.define(rows((1, 1)), unique("id"), **config)
    await case.build()
    case.offer(rows((1, 2), (2, 2)))
    await case.build()
    assert (case.rows(), case.held("id")) == (table, [] if config is MERGE else [1])


async def test_a_merge_keeps_another_column_unique(case):
    case.define(rows((1, 10), (2, 20), (3, 30)), unique("v"), **MERGE)
    await case.build()
    case.offer(rows((1, 20), (2, 10), (3, 30)))
    await case.build()
    assert case.rows() == [(1, 20), (2, 10), (3, 30)]

    case.offer(rows((1, 30), (4, 20)))  # The update of 1 is withheld, so its 20 stays taken.
    await case.build()
    assert (case.rows(), case.held("id")) == ([(1, 20), (2, 10), (3, 30)], [1, 4])


async def test_orphans_are_withheld_and_null_passes(case):
    shops, between = case.other("shops"), case.other("between")
    shops.define(select("id int", 1, 1, None))
    between.define(f"select * from {shops.sql}", materialized="view")
    rule = check("relationships", "known", "quarantine", column_name="id", to=shops.ref, field="id")
    case.define(f"-- depends_on: {between.sql}\n{rows((1, 1), (2, 1), (None, 1))}", rule)
    await case.build()
    assert (case.rows("id"), case.held("id")) == ([None, 1], [2])


async def test_a_model_can_be_its_own_parent(case):
    rule = check("relationships", "known", "drop", column_name="v", to=case.ref, field="id")
    case.define(rows((1, None), (2, 1), (3, 9)), rule, **APPEND)
    await case.build()
    case.offer(rows((4, 2), (5, 3)))
    await case.build()
    assert case.rows("id") == [1, 2, 4]
