"""What checks cost, against the other ways to have them and against having none."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmark.compare import compare, estimate
from benchmark.measure import Sample, timed_dbt
from benchmark.projects import WITHHOLDING, each_way
from harness.declare import check
from harness.engines.base import Engine
from harness.project import Project

ROWS = {"duckdb": 10_000_000, "postgres": 1_000_000, "databricks": 1_000_000}
RATIOS = [("20 rules", "20 plain tests"), ("one expect_all", "by hand"), ("one expect_all", "dbt-assertions")]


def _builds(projects: dict[str, Project], *arguments: str) -> dict[str, Callable[[], Sample]]:
    return {way: partial(timed_dbt, project, "build", *arguments) for way, project in projects.items()}


def checks(engine: Engine, folder: Path, rounds: int, divisor: int = 1) -> None:
    rows = ROWS[engine.name] // divisor
    projects = each_way(engine, folder, rows)
    for project in projects.values():  # So that each timed run finds its tables, and a parse to build on.
        timed_dbt(project, "run")
    ratios = [pair for pair in RATIOS if pair[1] in projects]
    for model in ("whole", "merged"):
        compare(f"{engine.name}, {rows:,} rows, {model}", _builds(projects, "--select", f"tag:{model}"), ratios, rounds)
        for way, project in projects.items():
            if project.column(model, "count(*)") != [rows - rows // 100 * (way in WITHHOLDING)]:
                raise RuntimeError(f"With {way}, the table {model} has the wrong rows.")


def tenth(engine: Engine, folder: Path, rounds: int) -> None:
    checks(engine, folder, rounds, divisor=10)


def idle(engine: Engine, folder: Path, rounds: int) -> None:
    projects = {way: Project(engine, folder / way.replace(" ", "-"), threads=4) for way in ("with sluice", "without")}
    projects["without"].without_sluice()
    for project in projects.values():
        for i in range(200):
            project.model(f"m{i}", "select 1 as id", check("not_null", f"m{i}_has_id", column_name="id"))
        timed_dbt(project, "parse")
    compare(f"{engine.name}, 200 models and no rules", _builds(projects), [("with sluice", "without")], rounds)


def first_rule(engine: Engine, folder: Path, rounds: int) -> None:
    """One row and one test, with sluice installed, so that the difference is what dbt does to run sluice's macros."""
    projects = {}
    for way, action in [("a rule", "quarantine"), ("a plain test", None)]:
        projects[way] = project = Project(engine, folder / way.replace(" ", "-"), threads=4)
        project.model("orders", "select 1 as id", check("not_null", "has_id", action, column_name="id"))
        timed_dbt(project, "run")
    samples = compare(f"{engine.name}, the first rule", _builds(projects), [("a rule", "a plain test")], rounds)
    added, reach = estimate([one.cpu_seconds - other.cpu_seconds for one, other in zip(*samples.values(), strict=True)])
    print(f"CPU that the first rule adds: {added:.2f} ± {reach:.2f} s", flush=True)
