"""`sluice try` passes what works, fails what does not, and leaves nothing behind."""

import re
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from unittest.mock import patch

import pytest

from harness.command import dbt_of
from harness.project import PACKAGE
from sluice_cli.dbt import client
from sluice_cli.trial.probes import Probe, Step, read_probes
from sluice_cli.trial.running import WHOLE_RUN
from sluice_cli.trial.target import Target
from suite.cli.command import sluice
from suite.shorthand import WARNING, write_profile

pytestmark = pytest.mark.engines("duckdb", "postgres", "databricks")

PROBES = [probe for probe in read_probes() if not probe.proves]
# A package with sluice's names that enforces nothing, and whose last hook fails.
HOLLOW = {
    "dbt_project.yml": {"name": "sluice", "version": "0.0.1", "on-run-end": "select no_such_column"},
    "tests/generic/tests.sql": "\n".join(
        f"{{% test {file.stem}(model) %}}select 1 as id where 1 = 0 {{% do kwargs %}}{{% endtest %}}"
        for file in PACKAGE.glob("tests/generic/*.sql")
    ),
    "macros/macros.sql": "\n".join(
        f"{{% macro {name}() %}}{{% do varargs %}}{{% do kwargs %}}{{{{ return({answer}) }}}}{{% endmacro %}}"
        for name, answer in {
            **dict.fromkeys(["apply_constraints", "correct", "accept", "discard", "erase", "is_behind"], "''"),
            **dict.fromkeys(["broken_rules", "_policy_in_the_catalog"], "'null'"),
            **dict.fromkeys(["held_keys", "status", "lakeflow_events"], "'(select 0 as id)'"),
        }.items()
    ),
}


def trial(project, *arguments):
    return sluice("try", "--project-dir", project.folder, "--threads", 3, *arguments)


def table_of(ended):
    rows = re.findall(r"(?m)^\| (.*) \| (passed|FAILED|not tried) \| (.*) \|$", ended.output)
    return {claim.replace("\\", ""): (result, why) for claim, result, why in rows}


def claims(ended, result):
    return {claim for claim, (found, _) in table_of(ended).items() if found == result}


def within_reach(project, *met):
    met = {*met, *(["delta"] if project.engine.name == "databricks" else [])}
    return {WHOLE_RUN} | {probe.claim for probe in PROBES if met >= set(probe.needs) and not probe.never_tried}


def schemas(project):
    sql = (
        "show schemas" if project.engine.name == "databricks" else "select schema_name from information_schema.schemata"
    )
    return {name for row in project.query(sql) for name in row.values()}


def is_cleared(project, ended):
    (scratch,) = re.findall(r"the new schema (sluice_try_\w+)", ended.output)
    return not {scratch, project.schema} & schemas(project)


def hollow_package(project):
    for path, content in HOLLOW.items():
        project.write(f"hollow/{path}", content)
    return project.folder / "hollow"


@contextmanager
def in_unity_catalog(project):
    unity = import_module("harness.local_spark.unity")  # It needs the adapter, which other lanes lack.
    if project.output["host"] != "127.0.0.1":
        pytest.skip("needs the stand-in for Unity Catalog, and the target is a workspace")
    write_profile(project, test={"catalog": unity.CATALOG})
    with patch.object(project, "start", partial(project.start, before=unity.install)), dbt_of(project):
        yield


def only(is_chosen):
    return patch("sluice_cli.trial.command.read_probes", lambda: list(filter(is_chosen, read_probes())))


def test_all_that_can_be_tried_passes_and_the_rest_says_why_not(project):
    with dbt_of(project):
        ended = trial(project)
    print(ended.output)
    assert ended.status == 0
    assert claims(ended, "passed") >= within_reach(project)
    assert set(table_of(ended)) == {WHOLE_RUN, *(probe.claim for probe in PROBES)}
    assert all(why for result, why in table_of(ended).values() if result == "not tried")
    if project.output.get("catalog", "hive_metastore") == "hive_metastore":
        assert claims(ended, "passed") == within_reach(project)
    assert is_cleared(project, ended)


def test_each_probe_fails_on_a_package_that_enforces_nothing(project):
    project.configure(flags={"use_materialization_v2": True} if project.engine.name == "databricks" else None)
    with dbt_of(project):
        ended = trial(project, "--package", hollow_package(project))
    assert ended.status == 1
    assert claims(ended, "FAILED") >= within_reach(project, "materialization_v2"), ended.output
    report = ended.output[ended.output.index("sluice 0.0.1") : ended.output.index("Cleaning up")].replace("\\", "")
    private = [project.output.get(key) for key in ("host", "token", "catalog", "path")]
    assert [text for text in [*private, "sluice_try_"] if text and text in report] == []
    assert is_cleared(project, ended)


@pytest.mark.engines("databricks")
@pytest.mark.parametrize("hollow", [False, True])
def test_the_probes_of_unity_catalog_on_its_stand_in(project, hollow):
    """It has no grants, masks or event log, takes any expectation, and stops no refresh. So those probes fail."""
    with in_unity_catalog(project), only(lambda probe: probe.needs and "delta" not in probe.needs):
        ended = trial(project, *(["--package", hollow_package(project)] if hollow else []))
    print(ended.output)
    native = within_reach(project, "streaming_table", "materialized_view") - within_reach(project)
    beyond_the_stand_in = {claim for claim in native if re.search("may not hold|event_log|stops", claim)}
    assert claims(ended, "passed") == (set() if hollow else {WHOLE_RUN} | native - beyond_the_stand_in)
    assert claims(ended, "not tried") == set()
    assert is_cleared(project, ended)


@pytest.mark.engines("duckdb")
def test_what_fails_without_sluice_too_is_not_tried(project):
    """DuckDB has no streaming tables."""
    with dbt_of(project), only(lambda probe: "stream" in probe.claim), patch.object(Target, "lacking", lambda _: {}):
        ended = trial(project, "--package", hollow_package(project))
    result, why = table_of(ended)["A fail rule stops a streaming table's update"]
    assert result == "not tried" and "without sluice either" in why


@pytest.mark.engines("duckdb")
def test_a_model_that_warns_passes_and_one_that_throws_does_not(project):
    config = {"materialized": "table", "post_hook": WARNING}
    probes = [
        Probe(claim="Warns", rounds=[[Step(sql="select 1 as id", config=config)]]),
        Probe(claim="Throws", rounds=[[Step(sql="select cast('x' as int) as id", config=config)]]),
    ]
    with dbt_of(project), patch("sluice_cli.trial.command.read_probes", lambda: probes):
        ended = trial(project)
    assert (claims(ended, "passed"), claims(ended, "FAILED")) == ({WHOLE_RUN, "Warns"}, {"Throws"})


@pytest.mark.engines("duckdb")
def test_an_interrupt_leaves_no_schema(project):
    during = []

    def interrupted(arguments):
        ended = execute(arguments)
        if arguments[0] == "build":
            during.extend(schemas(project))
            raise KeyboardInterrupt
        return ended

    with dbt_of(project), only(lambda probe: probe.claim == PROBES[0].claim):
        execute = client.execute
        with patch.object(client, "execute", interrupted):
            ended = trial(project)
    assert ended.status == "Interrupted."
    assert any(name.startswith("sluice_try_") for name in during)
    assert is_cleared(project, ended)


@pytest.mark.engines("duckdb")
def test_a_missing_package_and_a_wrong_target_are_explained(project):
    with dbt_of(project):
        assert "nowhere" in trial(project, "--target", "nowhere").output
        ended = trial(project.without_sluice())
    assert ended.status == 1 and "run `dbt deps`, or name its folder with --package" in ended.output
