"""Time grows no faster than the work. The tests read the engine's plans, and never a clock."""

import os
import re
from functools import partial

import pytest

from harness.declare import unlimited
from suite.shorthand import APPEND, LOOSE, MERGE, STRICT

pytestmark = pytest.mark.engines("postgres")

HELD, BATCH = 20_000, 500
# With so little memory Postgres plans for these few rows as it otherwise does for millions.
OPTIONS = "-c work_mem=64kB -c session_preload_libraries=auto_explain -c auto_explain.log_min_duration=0"
ONCE_FOR_EACH_ROW = re.compile(r"(?<!hashed )SubPlan \d+\)")


def series(first, count, amt):
    return f"select id, {amt} as amt from generate_series({first}, {first + count - 1}) as ids (id)"


def plans_that_read(project, table):
    """From the server's log, which is beside its data folder."""
    ((log,),) = (row.values() for row in project.query("select pg_read_file('../server.log')"))
    entries = re.split(r"(?m)^(?=\S)", log)
    return [entry for entry in entries if project.schema in entry and re.search(rf"Scan on {table}\b", entry)]


@pytest.mark.parametrize("amt", ["5", "case when id % 2 = 0 then 5 else -5 end"], ids=["good_batch", "mixed_batch"])
def test_the_quarantine_is_not_read_once_for_each_row_of_the_batch(project, amt):
    project.model("orders", series(1, HELD, -5), unlimited(STRICT), **APPEND)
    project.dbt("run")
    project.query("analyze @orders__quarantine")

    project.model("orders", series(HELD + 1, BATCH, amt), STRICT, **APPEND)
    project.dbt("run", before=partial(os.putenv, "PGOPTIONS", OPTIONS))
    assert len(project.rows("orders", "id")) + len(project.rows("orders__quarantine", "id")) == HELD + BATCH

    plans = plans_that_read(project, "orders__quarantine")
    assert plans
    assert [line.strip() for plan in plans for line in plan.splitlines() if ONCE_FOR_EACH_ROW.search(line)] == []


def rows_handled(plan):
    """By the busiest step of a plan: the rows that it gave or threw away, in all of its loops."""
    most = loops = 0
    for line in plan.splitlines():
        if step := re.search(r"actual rows=(\d+) loops=(\d+)", line):
            loops = int(step[2])
            most = max(most, int(step[1]) * loops)
        elif removed := re.search(r"Rows Removed by .*Filter: (\d+)", line):
            most = max(most, int(removed[1]) * loops)
    return most


@pytest.mark.parametrize("replay", [False, True], ids=["write", "replay"])
def test_no_step_of_a_merge_handles_many_times_the_rows_that_there_are(project, replay):
    project.model("orders", series(1, HELD, "case when id % 10 = 0 then -5 else 5 end"), STRICT, **MERGE)
    project.dbt("run")

    batch = series(1, 4 * BATCH, "case when id % 20 < 10 then -500 else 6 end")
    project.model("orders", batch, LOOSE if replay else STRICT, **MERGE)
    measuring = f"{OPTIONS} -c auto_explain.log_analyze=on -c auto_explain.log_timing=off"
    project.dbt("run", before=partial(os.putenv, "PGOPTIONS", measuring), sluice_replay=replay)
    assert len(project.rows("orders__quarantine", "id")) >= 2 * BATCH

    busiest = max(plans_that_read(project, "orders__quarantine"), key=rows_handled)
    assert 0 < rows_handled(busiest) <= 5 * HELD, busiest
