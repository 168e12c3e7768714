"""What each way to keep a pipeline right adds to a build that has a `quarantine` rule alone."""

from functools import partial
from itertools import count
from pathlib import Path

from benchmark.compare import compare
from benchmark.measure import timed_turn
from benchmark.projects import MERGE
from harness.declare import check, expect
from harness.engines.base import Engine
from harness.project import Project
from harness.tables import series

BATCHES = (1_000, 200_000)
WAYS = ("rule alone", "held_keys", "is_behind", "release_stamp", "withhold_together", "expect_complete")
SETTINGS = {"release_stamp": "loaded_at", "withhold_together": "order_id"}
NEWER = "id > (select max(id) from {{ this }})"


def pipeline(engine: Engine, folder: Path, rounds: int) -> None:
    """A merge and its child gain a batch in each run. One row in a hundred is bad, and stays so."""
    for batch in BATCHES:
        runs = {}
        for way in WAYS:
            project = Project(engine, folder / f"{way}-{batch}".replace(" ", "-"), threads=4)
            _define(project, way, batch)
            runs[way] = partial(timed_turn, project, "build", count(5))
            runs[way]()
        compare(f"{engine.name}, batches of {batch:,} rows", runs, [(way, WAYS[0]) for way in WAYS[1:]], rounds)


def _define(project: Project, way: str, batch: int) -> None:
    source = series(project.engine, f"{{{{ env_var('TURN') }}}} * {batch}")
    columns = "id, id - id % 4 as order_id, id % 100 as amount, timestamp '2024-01-01' as loaded_at"
    held = " or id in {{ sluice.held_keys('id') }}" if way == "held_keys" else ""
    sql = f"select {columns} from {source} {{% if is_incremental() %}} where {NEWER}{held} {{% endif %}}"
    meta = {way: SETTINGS[way]} if way in SETTINGS else {}
    project.model("lines", sql, expect("positive", "amount > 0", "quarantine"), **MERGE, meta=meta)

    asks = " and not sluice.is_behind()" if way == "is_behind" else ""
    sql = f"select * from {{{{ ref('lines') }}}} {{% if is_incremental(){asks} %}} where {NEWER} {{% endif %}}"
    complete = check("sluice.expect_complete", "complete", "fail", max_held="5%", measure="amount")
    project.model("sales", sql, *[complete] * (way == "expect_complete"), **MERGE)
