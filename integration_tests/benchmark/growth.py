"""How a write's time grows with its rules, its columns, and the rows that are stored, held and decided on."""

import json
from functools import partial
from itertools import count
from pathlib import Path

from benchmark.compare import compare
from benchmark.measure import Sample, timed_dbt, timed_turn
from benchmark.projects import MERGE, load_source
from harness.declare import check, expect
from harness.engines.base import Engine
from harness.project import Project
from harness.tables import series

BATCH = 10_000


def growth(engine: Engine, folder: Path, rounds: int) -> None:
    """Ten times the rules, or the models."""
    project = Project(engine, folder, threads=4)
    source = f"select * from {load_source(project, 1_000_000)}"
    for size in (10, 100, 1000):
        rules = {f"rule_{i}": f"n0 <> {i + 9}" for i in range(size)}
        project.model(f"rules_{size}", source, check("sluice.expect_all", f"all_{size}", "quarantine", rules=rules))
    for i in range(110):
        tag = f"models_{10 if i < 10 else 100}"
        project.model(f"m{i}", "select 1 as id", expect(f"m{i}_id", "id > 0", "quarantine"), tags=[tag])
    timed_dbt(project, "parse")
    selectors = ["rules_10", "rules_100", "rules_1000", "tag:models_10", "tag:models_100"]
    runs = {name: partial(timed_dbt, project, "build", "--select", name) for name in selectors}
    compare(f"{engine.name}, more rules or models", runs, [], rounds)


def backlog(engine: Engine, folder: Path, rounds: int) -> None:
    """A merge that corrects held rows and has bad ones of its own: one in eleven, and other ones each time."""
    runs = {}
    for stored in (100_000, 10_000_000):
        project = Project(engine, folder / str(stored), threads=4)
        total = stored + stored // 10
        batch = f"{{{{ {BATCH} if is_incremental() else {total} }}}}"
        query = f"select id, (id + {{{{ env_var('TURN') }}}}) % 11 as amount from {series(engine, batch)}"
        index = {"indexes": [{"columns": ["id"]}]} if engine.name == "postgres" else {}
        project.model("orders", query, expect("positive", "amount > 0", "quarantine"), **MERGE, **index)
        merge = partial(timed_turn, project, "run", count())
        merge()
        for table in ("orders", "orders__quarantine"):
            project.query(f"analyze @{table}")
        runs[f"{stored:,} stored, {stored // 10:,} held"] = merge
    compare(f"{engine.name}, a merge of {BATCH:,} rows", runs, [], rounds)


def decisions(engine: Engine, folder: Path, rounds: int) -> None:
    """A table of a million rows, a tenth of them bad. Of the decided ones, each kind of decision has a third."""
    runs, rows = {}, 1_000_000
    for decided in (0, 1_000, 10_000, 100_000):
        project = Project(engine, folder / str(decided), threads=4)
        query = f"select id, id % 10 as amount from {series(engine, rows)}"
        project.model("orders", query, expect("positive", "amount > 0", "quarantine"))
        timed_dbt(project, "run")
        for third, (operation, values) in enumerate(
            [("correct", {"set": {"amount": 1}}), ("accept", {}), ("discard", {})]
        ):
            where = f"id < {decided * 10} and id % 3 = {third}"
            arguments = json.dumps({"model": "orders", "where": where, "reason": "Timed", **values})
            timed_dbt(project, "run-operation", f"sluice.{operation}", "--args", arguments)
        timed_dbt(project, "run")
        if project.column("orders__quarantine", "count(*)") != [rows // 10 - decided]:
            raise RuntimeError("The build did not apply every decision.")
        runs[f"{decided:,} decisions"] = partial(timed_dbt, project, "build")
    compare(f"{engine.name}, a table of {rows:,} rows", runs, [("100,000 decisions", "10,000 decisions")], rounds)


def replay(engine: Engine, folder: Path, rounds: int) -> None:
    """1,000 held rows of 500 columns, which pass their 200 rules once those are relaxed."""
    project = Project(engine, folder, threads=4)
    columns = ", ".join(f"id + {i} as c{i}" for i in range(499))
    query = f"select id, {columns} from {series(engine, 1000)} {{% if is_incremental() %}} where id < 0 {{% endif %}}"

    def define(least: int) -> None:
        rules = {f"rule_{i}": f"c{i} >= {least}" for i in range(200)}
        rule = check("sluice.expect_all", "wide_all", "quarantine", {"error_if": ">100%"}, rules=rules)
        project.model("wide", query, rule, **MERGE)

    def hold_and_replay() -> Sample:
        define(least=5000)
        timed_dbt(project, "run", "--full-refresh")
        define(least=0)
        sample = timed_dbt(project, "run", "--vars", "{sluice_replay: true}")
        if (project.column("wide", "count(*)"), project.column("wide__quarantine", "count(*)")) != ([1000], [0]):
            raise RuntimeError("The replay did not move every held row into the table.")
        return sample

    compare(f"{engine.name}, 1,000 rows of 500 columns, 200 rules", {"replay": hold_and_replay}, [], rounds)
