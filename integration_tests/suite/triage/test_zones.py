"""A time keeps its meaning when its column gains or loses a zone, and an operation has another zone than the model."""

import re

import pytest

from harness.declare import expect
from harness.operations import operate
from suite.shorthand import STRICT
from suite.triage.test_lasting import DECIDED, KEY, decide, known, orders

IN_CHICAGO = "set time zone 'America/Chicago'"
ZONE_MACROS = """
{% macro in_chicago() %} set time zone 'America/Chicago' {% endmacro %}

{% macro say_the_zone() %}
  {% do log('The zone is ' ~ run_query("select current_setting('TimeZone')")[0][0], info=true) %}
{% endmacro %}

{% macro evict_orders() %}
  {% do say_the_zone() %}
  {% do sluice.evict(model='orders', reason='Seen') %}
  {% do say_the_zone() %}
{% endmacro %}
"""


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("zoned", ["cast(ts as timestamptz)", "ts at time zone 'UTC'"])
async def test_decisions_on_whole_rows_outlast_a_time_zone(case, zoned):
    case.define(orders(), STRICT, known("open"))
    await decide(case)
    sql = orders(f"id, amt, status, {zoned} as ts, note")
    case.define(sql, STRICT, known("open"), pre_hook=IN_CHICAGO)
    await case.build()
    assert (case.rows("id, amt"), case.held("id")) == (DECIDED, [])

    # The next decision is on a row with a zone, and is taken in a session that is not in Chicago.
    case.define(sql, STRICT, known("open"), expect("not_first", "id > 1", "quarantine"), pre_hook=IN_CHICAGO)
    await case.build()
    await case.operate("discard", where="id = 1", reason="Seen")
    await case.build()
    assert (case.rows("id, amt"), case.held("id")) == (DECIDED[1:], [])


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("types", [("timestamp", "timestamptz"), ("timestamptz", "timestamp")], ids=["gained", "lost"])
async def test_a_corrected_time_keeps_its_hour_when_decisions_differ_in_their_zones(case, types):
    for key, type_name in zip([2, 4], types, strict=True):
        case.define(orders(f"id, amt, cast(ts as {type_name}) as ts"), STRICT, pre_hook=IN_CHICAGO)
        await case.build()
        changes = {"amt": "-amt", "ts": "ts + interval '3' hour"}
        await case.operate("correct", where=f"id = {key}", set=changes, reason="Seen")
    case.define(orders("id, amt, cast(ts as timestamptz) as ts"), STRICT, pre_hook=IN_CHICAGO)
    by_hand = "cast(case when amt < 0 then ts + interval '3' hour else ts end as timestamptz)"
    twin = case.other("twin")
    twin.define(orders(f"id, {by_hand} as ts"), pre_hook=IN_CHICAGO)
    await case.build()
    assert case.rows("id, extract(epoch from ts)") == twin.rows("id, extract(epoch from ts)")


def zoned_orders(engine, zoned):
    with_zone, without = ("timestamp", "timestamp_ntz") if engine == "databricks" else ("timestamptz", "timestamp")
    return orders(f"id, amt, cast(cast(cast(ts as date) as {without}) as {with_zone if zoned else without}) as ts")


@pytest.mark.engines("duckdb", "postgres", "databricks")
@pytest.mark.parametrize("zones", [(False, True), (True, False)], ids=["gained", "lost"])
@pytest.mark.parametrize("decides_again", [False, True], ids=["alone", "after_another"])
def test_a_row_that_is_put_back_has_the_time_that_its_model_gives_it(project, zones, decides_again):
    def discard(key):
        [said] = operate(project, ("discard", {"model": "orders", "where": f"id = {key}", "reason": "Seen"}))
        return said.decision

    before, after = (zoned_orders(project.engine.name, zoned) for zoned in zones)
    project.model("orders", before, STRICT, pre_hook=IN_CHICAGO)
    project.dbt("run")
    decision = discard(2)
    for suffix in ["", "__quarantine", "__decisions"] if project.engine.name == "databricks" else []:
        project.query(f"alter table @orders{suffix} set tblproperties ('delta.feature.timestampNtz' = 'supported')")
    project.model("orders", after, STRICT, pre_hook=IN_CHICAGO)
    project.model("twin", zoned_orders(project.engine.name, True), pre_hook=IN_CHICAGO)
    project.dbt("run")
    held = "id = 2" if decides_again and discard(4) else "id in (2, 4)"
    assert operate(project, ("undo", {"model": "orders", "decision": decision}))[0].ok
    twins = project.query(f"select id, ts from @twin where {held} order by id")
    assert project.query("select id, ts from @orders__quarantine order by id") == twins


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize(
    "setting",
    [{"pre_hook": "{{ in_chicago() }}", "post_hook": "set time zone 'UTC'"}, {"sql_header": f"{IN_CHICAGO};"}],
    ids=["macro", "header"],
)
def test_an_eviction_judges_in_the_zone_of_the_model_and_then_goes_back_to_its_own(project, setting):
    project.write("macros/zones.sql", ZONE_MACROS)
    rows = orders("id, amt, cast(ts as timestamptz) as ts")
    at_midnight = "amt > 0 and extract(hour from ts) = 0"
    project.model("orders", rows, expect("sound", at_midnight, "warn"), **setting)
    project.model("twin", f"select * from ({rows}) as given where {at_midnight}", **setting)
    project.dbt("run")
    project.model("orders", rows, expect("sound", at_midnight, "quarantine"), **setting)
    before, after = re.findall(r"The zone is (\S+)", project.dbt("run-operation", "evict_orders").output)
    assert project.rows("orders") == project.rows("twin") and project.column("orders", "id") == [1, 3]
    assert before == after


@pytest.mark.engines("duckdb", "postgres", "databricks", "snowflake")
async def test_no_decision_keeps_an_excluded_time_in_its_earlier_type(case):
    for key, type_name in [(2, "date"), (4, "timestamp")]:
        case.define(orders(f"id, amt, cast(ts as {type_name}) as ts"), STRICT, KEY)
        await case.build()
        await case.operate("correct", where=f"id = {key}", set={"amt": "-amt", "ts": "ts"}, reason="Seen")
    await case.build()
    assert case.rows("id, amt") == [(1, 1), (2, 2), (3, 3), (4, 4)]
    assert "2024" in str(case.rows("_sluice_local_ts", "__decisions"))
    case.define(orders("id, amt, ts"), STRICT, KEY, meta={"quarantine_exclude": ["ts"]})
    await case.build()
    assert "2024, 6" not in str(case.rows("*", "__decisions"))
