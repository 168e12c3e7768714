"""A shop whose loads have bad rows, from the source to the gold table."""

from harness.declare import check, expect, select
from suite.pipeline.stepping import NEWER, OR_HELD, build_only, catching_up, named_behind, orders
from suite.shorthand import MERGE, STRICT, picking

LINES = "id int, order_id int, amt int, ts int"


async def test_released_orders_reach_the_sales_of_their_day(case):
    sales, gold = case.other("sales"), case.other("gold")
    loads = [(1, 100, 1), (2, -40, 1), (3, 70, 2)]
    case.define(picking(orders(*loads), NEWER), STRICT, **MERGE)
    sales.define(picking(f"select * from {case.sql}", NEWER), **MERGE)
    gold.define(f"select ts, sum(amt) as total from {sales.sql} group by ts")
    assert not named_behind(await case.build())

    await case.operate("correct", where="id = 2", set={"amt": "40"}, reason="A sign slipped")
    outcome = await case.build()
    assert named_behind(outcome) == {sales.name, gold.name} and gold.rows() == [(1, 100), (2, 70)]
    assert f"rows that {case.name} released. Build it with --full-refresh" in outcome.said

    sales.offer(catching_up(f"select * from {case.sql}"))
    assert not named_behind(await case.build())
    assert gold.rows() == [(1, 140), (2, 70)]


async def test_an_order_is_published_with_all_its_lines_or_none(case):
    totals = case.other("totals")
    lines = select(LINES, (1, 10, 5, 1), (2, 10, -7, 1), (3, 11, 9, 2), (4, 11, 1, 2))
    case.define(picking(lines, NEWER), STRICT, **MERGE, meta={"withhold_together": "order_id"})
    totals.define(f"select order_id, sum(amt) as total from {case.sql} group by order_id")
    await case.build()
    assert totals.rows() == [(11, 10)]
    assert case.held("id, _sluice_rules") == [(1, ["withhold_together"]), (2, ["positive"])]

    await case.operate("correct", where="id = 2", set={"amt": "7"}, reason="A sign slipped")
    await case.build()
    assert (totals.rows(), case.held("id")) == ([(10, 12), (11, 10)], [])


async def test_orders_come_back_when_their_customer_arrives_or_their_source_is_mended(case):
    customers = case.other("customers")

    def offer(*rows):
        given = select("id int, customer int, amt int, ts int", *rows)
        joined = f"select o.*, c.region from ({given}) as o left join {customers.sql} as c on customer = c.id"
        known = check("relationships", "known", "quarantine", column_name="customer", to=customers.ref, field="id")
        case.define(picking(joined, OR_HELD), STRICT, known, **MERGE)

    customers.define(select("id int, region int", (1, 100)))
    offer((1, 2, 5, 1), (2, 1, -5, 1), (3, 1, -6, 1), (4, 1, 5, 2))
    await case.build()
    assert case.held("id") == [1, 2, 3]

    customers.define(select("id int, region int", (1, 100), (2, 200)))
    offer((1, 2, 5, 1), (2, 1, 5, 1), (3, 1, -6, 1), (4, 1, 5, 2))
    await case.build()
    assert (case.rows("id, amt, region"), case.held("id")) == ([(1, 5, 200), (2, 5, 100), (4, 5, 100)], [3])
    assert case.events("write")[-1]["released_records"] == 2


async def test_gold_keeps_its_last_good_table_while_a_third_of_the_orders_is_held(case):
    gold = case.other("gold")
    complete = check("sluice.expect_complete", "complete", "fail", of=case.ref, max_held="10%")
    case.define(orders((1, 10, 1)), STRICT)
    gold.define(f"select sum(amt) as total from {case.sql}", complete)
    await case.build()

    case.define(orders((1, 10, 1), (2, 20, 2), (3, -30, 2)), STRICT)
    outcome = await case.build(failed={gold.name: "error"})
    assert f"{case.name} holds 1 row, which is 33.33% of its rows" in outcome.run.message(gold.name)
    assert gold.rows() == [10]

    case.define(orders((1, 10, 1), (2, 20, 2), (3, -30, 2)), expect("positive", "amt > -99", "quarantine"))
    await build_only(case, case)
    assert (await build_only(case, gold)).verdict("complete") == ("pass", 0)
    assert gold.rows() == [0]
