"""The source rows, and the projects that check them in several ways."""

import os
from pathlib import Path

import yaml

from harness.declare import TEST_MATERIALIZATION, check
from harness.engines.base import Engine, Row
from harness.project import Project
from harness.tables import series

VALUES = {**{f"n{i}": [str(n) for n in range(5)] for i in range(5)}, **{f"t{i}": list("abcde") for i in range(5)}}
CONDITIONS = {
    **{f"{name}_given": f"{name} is not null" for name in VALUES},
    **{f"{name}_known": f"{name} is null or {name} in ({str(values)[1:-1]})" for name, values in VALUES.items()},
}
MERGE: Row = {"materialized": "incremental", "incremental_strategy": "merge", "unique_key": "id"}
WITHHOLDING = ("20 rules", "one expect_all", "by hand", "dbt-assertions")
WITH_SLUICE = WITHHOLDING[:2]


def load_source(project: Project, rows: int) -> str:
    """Make a table and return its name. One row in a hundred breaks one check, and each check has its turn."""
    columns = []
    for i, name in enumerate(VALUES):
        good, bad = ("cast(id % 5 as int)", "9") if name[0] == "n" else ("chr(97 + cast(id % 5 as int))", "'z'")
        columns.append(
            f"case id % 2000 when {200 * i} then null when {200 * i + 100} then {bad} else {good} end as {name}"
        )
    project.query(f"create schema if not exists {project.schema}")
    project.query(f"create table @raw as select id, {', '.join(columns)} from {series(project.engine, rows)}")
    return f"{project.schema}.raw"


def twenty_tests(model: str, action: str | None) -> list[Row]:
    config = {} if action else {"severity": "warn"}
    given = [check("not_null", f"{model}_{name}_given", action, config, column_name=name) for name in VALUES]
    return given + [
        check("accepted_values", f"{model}_{name}_known", action, config, column_name=name, values=values)
        for name, values in VALUES.items()
    ]


def _dbt_assertions(engine: Engine) -> Path | None:
    """Its checkout in the folder `SLUICE_PEER_PACKAGES`, if there is one. It does not run on Postgres."""
    folder = os.environ.get("SLUICE_PEER_PACKAGES")
    files = Path(folder).expanduser().resolve().glob("*/dbt_project.yml") if folder else []
    found = [file.parent for file in files if yaml.safe_load(file.read_text())["name"] == "dbt_assertions"]
    return found[0] if found and engine.name != "postgres" else None


def each_way(engine: Engine, folder: Path, rows: int) -> dict[str, Project]:
    """Each project has the models `whole`, a table, and `merged`, which merges a tenth of the rows into all of them."""
    peer = _dbt_assertions(engine)
    ways = [way for way in ("no checks", "20 plain tests", *WITHHOLDING) if peer or way != "dbt-assertions"]
    projects = {way: Project(engine, folder / way.replace(" ", "-"), threads=4, warehouse=folder) for way in ways}
    batch = f"{{% if is_incremental() %}} and id >= {rows - rows // 10} {{% endif %}}"
    query = f"select * from {load_source(projects['no checks'], rows)} where true {batch}"
    for way, project in projects.items():
        for model, config in [("whole", {}), ("merged", MERGE)]:
            _define(project, way, model, query, config)
        if way in WITH_SLUICE:
            project.write("macros/test.sql", TEST_MATERIALIZATION)
        else:
            project.without_sluice()
    if peer:
        projects["dbt-assertions"].install("dbt_assertions", peer)
    return projects


def _define(project: Project, way: str, model: str, query: str, config: Row) -> None:
    config = {**config, "tags": [model]}
    if way == "by hand":
        good = f"coalesce(({') and ('.join(CONDITIONS.values())}), false)"
        project.model(model, f"{query} and {good}", **config)
        project.model(f"{model}_held", f"{query} and not {good}", **config)
        return
    if way == "dbt-assertions":
        assertions = {name: {"expression": sql, "description": name} for name, sql in CONDITIONS.items()}
        columns: list[Row] = [{"name": "exceptions", "config": {"meta": {"assertions": assertions}}}]
        flagged = f"select * from (select *, {{{{ dbt_assertions.assertions() }}}} from ({query}) as rows) as flagged"
        for name, reverse in [(model, False), (f"{model}_held", True)]:
            chosen = f"{{{{ dbt_assertions.assertions_filter(reverse={reverse}) }}}}"
            project.model(name, f"{flagged} where {chosen}", columns=columns, **config)
        return
    tests = {
        "20 plain tests": twenty_tests(model, None),
        "20 rules": twenty_tests(model, "quarantine"),
        "one expect_all": [check("sluice.expect_all", f"{model}_all", "quarantine", rules=CONDITIONS)],
    }
    project.model(model, query, *tests.get(way, []), **config)
