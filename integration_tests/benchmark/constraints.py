"""A table with twenty tests, built with and without the hook that makes constraints of them."""

from functools import partial
from pathlib import Path

from benchmark.compare import compare
from benchmark.measure import timed_dbt
from harness.declare import expect
from harness.engines.base import Engine
from harness.project import Project
from harness.tables import series

TESTS, SIZES = 20, (1_000, 1_000_000)
# Without the `dispatch` block, sluice can only add the constraints one by one.
WAYS = ("created with them", "added one by one", "no constraints")


def constraints(engine: Engine, folder: Path, rounds: int) -> None:
    tests = [expect(f"positive_{number}", f"c{number} > 0") for number in range(TESTS)]
    columns = ", ".join(f"1 + id % {number + 7} as c{number}" for number in range(TESTS))
    projects = {way: Project(engine, folder / way.replace(" ", "-"), threads=4) for way in WAYS}
    projects["added one by one"].configure(dispatch=None)
    for rows in SIZES:
        for way, project in projects.items():
            hook = [] if way == "no constraints" else ["{{ sluice.apply_constraints() }}"]
            project.model("checked", f"select id, {columns} from {series(engine, rows)}", *tests, post_hook=hook)
            timed_dbt(project, "parse")
        for command in ("build", "run"):
            runs = {way: partial(timed_dbt, project, command) for way, project in projects.items()}
            ratios = [(WAYS[0], WAYS[1]), (WAYS[0], WAYS[2])]
            compare(f"{engine.name}, dbt {command}, {TESTS} constraints on {rows:,} rows", runs, ratios, rounds)
