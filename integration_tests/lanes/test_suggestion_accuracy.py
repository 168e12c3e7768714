"""How good `sluice suggest` is on real data. Each CSV or JSON file in the folder `SLUICE_DATA_SETS` is one data set.

It profiles the earlier half of the rows, by the first date or time column, and runs the suggestions on the later half.
"""

import os
import random
from collections import Counter
from pathlib import Path

import pytest
import yaml

from harness.sampling import SEED
from suite.authoring.running import command

FILES = sorted(Path(os.environ.get("SLUICE_DATA_SETS", "no data sets")).glob("*.*"))
EVERY = 20  # A fault is in every twentieth row.
COLUMNS_FOR_EACH_FAULT = 2

# For each kind of fault, the columns that it can befall, and what it makes of a value.
FAULTS = {
    "missing value": (lambda column: column["null_percentage"] < 5, "null"),
    "wrong sign": (lambda column: column["kind"] == "number" and float(column["min"]) >= 0, "-{0} - 1"),
    "wrong unit": (lambda column: column["kind"] == "number", "{0} * 1000"),
    "placeholder number": (lambda column: column["kind"] == "number", "99999999"),
    "placeholder date": (lambda column: column["kind"] == "time", "date '1900-01-01'"),
    "unknown category": (lambda column: column["kind"] == "category", "'unheard of'"),
    "other letter case": (lambda column: column["kind"] == "category", "if({0} = upper({0}), lower({0}), upper({0}))"),
    "stray space": (lambda column: column["kind"] in ("category", "text"), "{0} || ' '"),
    "blank text": (lambda column: column["kind"] in ("category", "text"), "''"),
}


def described(project):
    columns = project.query("summarize @loaded")
    for column in columns:
        kind = {"VARCHAR": "text", "BIGINT": "number", "DOUBLE": "number", "DATE": "time", "TIMESTAMP": "time"}
        column["kind"] = kind.get(column["column_type"]) if column["null_percentage"] < 100 else None
        if column["kind"] == "text" and column["approx_unique"] <= 20:
            column["kind"] = "category"
        column["sql"] = project.engine.quote(column["column_name"])
    return columns


def faulty(later, columns, chance):
    """For each fault, its kind and a query for the later half with it."""
    hit = f"row_number() over () % {EVERY} = 0"
    yield "repeated rows", f"select * from {later} union all (select * from {later} qualify {hit})"
    for kind, (befalls, value) in FAULTS.items():
        able = [column["sql"] for column in columns if befalls(column)]
        for name in chance.sample(able, min(len(able), COLUMNS_FOR_EACH_FAULT)):
            yield kind, f"select * replace (if({hit}, {value.format(name)}, {name}) as {name}) from {later}"


def alarms(project, printed, queries):
    """For each model, the rules that do not pass."""
    for name, query in queries.items():
        project.write(f"models/{name}.sql", "{{ config(materialized='table') }}\n" + query)
        project.write(f"models/{name}.yml", printed.replace("name: earlier", f"name: {name}"))
    project.dbt("run", "--select", *queries)
    raised = [row for row in project.events(None, "rule") if row["status"] != "pass"]
    return {name: {row["name"].removeprefix(name) for row in raised if row["dataset"] == name} for name in queries}


def measure(project, file):
    project.query(f"create schema {project.schema}")
    project.query(f"create table @loaded as select * from '{file}'")
    columns = described(project)
    times = [column["sql"] for column in columns if column["kind"] == "time"]
    assert times, f"{file.name} has no date or time column"
    clock = times[0]
    for half, number in [("first_half", 1), ("second_half", 2)]:
        project.query(
            f"create table @{half} as select * from @loaded qualify ntile(2) over (order by {clock}, rowid) = {number}"
        )
    project.write("models/earlier.sql", f"select * from {project.schema}.first_half")
    project.dbt("run")
    ended = command("suggest", "earlier", project=project)
    assert ended.exit_code == 0 and yaml.safe_load(ended.stdout), ended.output

    later = f"{project.schema}.second_half"
    faults = list(faulty(later, columns, random.Random(SEED)))
    queries = {"later": f"select * from {later}"} | {f"fault_{n}": query for n, (_, query) in enumerate(faults)}
    raised = alarms(project, ended.stdout, queries)
    missed = [kind for n, (kind, _) in enumerate(faults) if not raised[f"fault_{n}"] - raised["later"]]
    rules = len(project.events("later", "rule"))
    print(
        f"\n{file.name}: {rules} rules, false alarms {sorted(raised['later'])}, {len(faults)} faults, missed {missed}"
    )
    return Counter(
        rules=rules, quiet=rules - len(raised["later"]), faults=len(faults), caught=len(faults) - len(missed)
    )


@pytest.mark.skipif(not FILES, reason="SLUICE_DATA_SETS does not name a folder of data sets")
@pytest.mark.engines("duckdb")
def test_suggestions_hold_on_later_rows_and_catch_faults(new_project):
    found = sum((measure(new_project(), file) for file in FILES), Counter())
    print(dict(found))
    assert found["quiet"] >= 0.9 * found["rules"]
    assert found["caught"] >= 0.8 * found["faults"]
