"""A project of small models with many tests each, where the cost is all in dbt's own process."""

from functools import partial
from pathlib import Path

from benchmark.compare import compare
from benchmark.measure import timed_dbt
from harness.declare import TEST_MATERIALIZATION
from harness.engines.base import Engine, Row
from harness.project import Project
from harness.tables import series

MODELS, ROWS, TESTS_OF_A_MODEL = 60, 100, 18
WAYS = ("a default", "a default and dbt's materialization", "plain tests")
COMMANDS = (["run"], ["build"], ["test"], ["run", "--select", "m30"], ["build", "--select", "m30"])


def _define(project: Project, number: int) -> None:
    """Twelve `not_null`, two `unique`, three `accepted_values` and a `relationships`. Few columns recur."""
    own = [f"m{number}_{letter}" for letter in "abcdefghij"]
    tests: dict[str, list[Row | str]] = {name: ["not_null"] for name in ["id", "code", *own]}
    tests["code"].append("unique")
    tests["id"].append("unique")
    tests["id"].append({"relationships": {"arguments": {"to": f"ref('m{number // 2}')", "field": "id"}}})
    for name in own[:3]:
        tests[name].append({"accepted_values": {"arguments": {"values": ["a", "b", "c", name]}}})
    rows = f"{{{{ ref('m{number // 2}') }}}}" if number else series(project.engine, ROWS)
    values = ", ".join(f"chr(97 + cast(id % 3 as int)) as {name}" for name in own)
    columns = [{"name": name, "data_tests": listed} for name, listed in tests.items()]
    project.model(f"m{number}", f"select id, 'c' || id as code, {values} from {rows}", columns=columns)


def many_tests_projects(engine: Engine, folder: Path) -> dict[str, Project]:
    projects = {way: Project(engine, folder / str(number), threads=4) for number, way in enumerate(WAYS)}
    for way, project in projects.items():
        for number in range(MODELS):
            _define(project, number)
        if way == "plain tests":
            project.without_sluice()
        else:
            project.configure(data_tests={"+meta": {"default_on_violation": "quarantine"}})
    projects["a default"].write("macros/test.sql", TEST_MATERIALIZATION)
    return projects


def many_tests(engine: Engine, folder: Path, rounds: int) -> None:
    projects = many_tests_projects(engine, folder)
    for project in projects.values():
        timed_dbt(project, "run")
    if len(projects["a default"].events(None, "rule")) != MODELS * TESTS_OF_A_MODEL:
        raise RuntimeError("The default did not make a rule of every test.")
    for command in COMMANDS:
        title = f"{engine.name}, {MODELS} models with {MODELS * TESTS_OF_A_MODEL:,} tests: dbt {' '.join(command)}"
        runs = {way: partial(timed_dbt, project, *command) for way, project in projects.items()}
        compare(title, runs, [(way, "plain tests") for way in WAYS[:2]], rounds, of="cpu_seconds")
