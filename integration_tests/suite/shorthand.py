"""The rows, rules and settings that many tests start from."""

import pytest

from harness.declare import expect, select

APPEND = {"materialized": "incremental", "incremental_strategy": "append"}
MERGE = {"materialized": "incremental", "incremental_strategy": "merge", "unique_key": "id"}
DELETE_INSERT = {**MERGE, "incremental_strategy": "delete+insert"}

# For a test that is not worth its seconds on Delta, or that does not hold there.
NOT_ON_DELTA = pytest.mark.engines("duckdb", "postgres", "snowflake", "bigquery")

STRICT = expect("positive", "amt > 0", "quarantine")
LOOSE = expect("positive", "amt > -100", "quarantine")
BLOCKING = expect("positive", "amt > 0", "fail")

# A hook with which a model ends in the status `warn` on dbt 2.0.
WARNING = "{% do exceptions.warn('Mind the gap.') if execute %}"


def amounts(*rows):
    return select("id int, amt int", *rows)


def picking(sql, condition):
    """The rows of `sql`, and in an incremental run those that meet `condition`."""
    return f"select * from ({sql}) as source {{% if is_incremental() %}} where {condition} {{% endif %}}"


def keyed_writes(project):
    """The configs of the strategies that replace rows by their key, by a name for the model."""
    return {"merged": MERGE} | ({} if project.engine.name == "bigquery" else {"deleted": DELETE_INSERT})


def write_profile(project, **targets):
    """Give the project these targets, each as what differs from its own. `test` is the default."""
    outputs = {name: {**project.output, **changes} for name, changes in targets.items()}
    project.write("profiles.yml", {"shop": {"target": "test", "outputs": outputs}})


def install_package(project, name, files, **settings):
    """Make a package from the contents of its files, by path. Keyword arguments go into its `dbt_project.yml`."""
    for path, content in {"dbt_project.yml": {"name": name, "version": "1.0", **settings}, **files}.items():
        project.write(f"packages/{name}/{path}", content)
    project.install(name, project.folder / "packages" / name)
