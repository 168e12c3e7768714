"""A dbt project in a temporary folder, which writes only to one schema with a random name."""

import json
import os
import secrets
import shutil
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from sluice_cli.dbt import client
from sluice_cli.dbt.arguments import as_yaml
from sluice_cli.dbt.events import Ended
from sluice_cli.trial.probes import Rule, Step
from sluice_cli.trial.settings import Settings

MARKER = "sluice-trial:"
# As environment variables, these would change what a build does, or have it read the user's own tables.
BUILD_SWITCHES = (
    *("DEFER", "DEFER_STATE", "FAVOR_STATE", "STATE", "MANAGE_STATE", "EMPTY", "SAMPLE", "FULL_REFRESH", "FAIL_FAST"),
    *("EVENT_TIME_START", "EVENT_TIME_END", "INDIRECT_SELECTION", "RESOURCE_TYPES", "EXCLUDE_RESOURCE_TYPES"),
    *("STORE_FAILURES", "WARN_ERROR", "WARN_ERROR_OPTIONS", "WRITE_JSON", "QUIET"),
)


class Result(BaseModel):
    unique_id: str
    status: str
    message: str | None = None

    @property
    def is_ok(self) -> bool:
        """A test can end in `warn`, and on dbt 2.0 so does a model that succeeds with a warning."""
        return self.status in ("warn", "pass" if self.unique_id.startswith("test.") else "success")


@dataclass(frozen=True)
class Build:
    """`results` and `rows` are by a node's name."""

    ended: Ended
    results: dict[str, Result]
    rows: dict[str, list[str]]


class Scratch:
    def __init__(self, folder: Path, settings: Settings, threads: int) -> None:
        self.folder, self.settings, self.threads = folder, settings, threads
        self.schema = f"sluice_try_{secrets.token_hex(6)}"
        for switch in BUILD_SWITCHES:
            os.environ.pop(f"DBT_{switch}", None)
            os.environ.pop(f"DBT_ENGINE_{switch}", None)
        self._write("macros/trial.sql", files(__package__).joinpath("macros.sql").read_text(encoding="utf-8"))
        self._configure(packages=[], dispatch=[])

    def install_package(self) -> None:
        """It is copied, since `dbt deps` would be one more command."""
        copy = self.folder / "dbt_packages/sluice"
        for part in ("macros", "tests"):
            shutil.copytree(self.settings.package / part, copy / part)
        shutil.copy(self.settings.package / "dbt_project.yml", copy)
        dispatch = {"macro_namespace": "dbt", "search_order": ["sluice", "trial", "dbt"]}
        self._configure(packages=[{"local": str(self.settings.package)}], dispatch=[dispatch])

    def operate(self, macro: str, **arguments: object) -> Ended:
        return self._dbt("run-operation", macro, "--args", as_yaml(arguments))

    def build(self, chains: list[list[Step]], variables: dict[str, object]) -> Build:
        """The steps of each chain run in order, and the chains side by side."""
        for chain in chains:
            for earlier, step in zip([None, *chain], chain, strict=False):
                self._write_step(step, earlier)
        artifact = self.folder / "target/run_results.json"
        artifact.unlink(missing_ok=True)
        names = [step.name for chain in chains for step in chain]
        ended = self._dbt("build", f"--threads={self.threads}", "--vars", as_yaml(variables), "--select", *names)
        listed = json.loads(artifact.read_text(encoding="utf-8"))["results"] if artifact.exists() else []
        results = list(map(Result.model_validate, listed))
        if all(result.message == "Compilation Error" for result in results):
            results = []  # That is what dbt 2.0 records for every node of a run that failed as a whole.
        return Build(ended, {result.unique_id.split(".")[2]: result for result in results}, answers(ended))

    def drop_schema(self) -> Ended:
        """The nodes and the package go first, so that nothing in them can keep dbt from starting."""
        for part in ("models", "snapshots", "dbt_packages", "target"):
            shutil.rmtree(self.folder / part, ignore_errors=True)
        (self.folder / "package-lock.yml").unlink(missing_ok=True)
        self._configure(packages=[], dispatch=[])
        return self.operate("drop_scratch_schema")

    def _dbt(self, *arguments: str) -> Ended:
        """dbt stays in the user's folder, where the relative paths of a profile lead."""
        paths = {"project-dir": self.folder, "target-path": self.folder / "target", "log-path": self.folder / "logs"}
        options = [f"--{name}={path}" for name, path in paths.items()]
        return client.execute([*arguments, "--log-format=json", "--log-level=info", *options, *self.settings.options])

    def _configure(self, packages: list[object], dispatch: list[object]) -> None:
        project = {
            "name": "trial",
            "profile": self.settings.profile,
            "flags": self.settings.flags,
            "vars": {"scratch_schema": self.schema, "sluice_schema": self.schema},
            "dispatch": dispatch,
        }
        self._write("dbt_project.yml", yaml.safe_dump(project))
        self._write("packages.yml", yaml.safe_dump({"packages": packages}))

    def _write_step(self, step: Step, earlier: Step | None) -> None:
        config = step.config or {"materialized": "step"}
        sql = f"{{% do ref('{earlier.name}') %}}\n{step.sql}" if earlier else step.sql
        kind = "snapshots" if config["materialized"] == "snapshot" else "models"
        if kind == "snapshots":
            sql = f"{{% snapshot {step.name} %}}\n{sql}\n{{% endsnapshot %}}"
        tests = [_as_test(name, rule) for name, rule in step.tests.items()]
        properties = {"name": step.name, "config": config, "columns": step.columns, "data_tests": tests}
        self._write(f"{kind}/{step.name}.sql", sql)
        self._write(f"{kind}/{step.name}.yml", json.dumps({kind: [properties]}))

    def _write(self, path: str, text: str) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


def answers(ended: Ended) -> dict[str, Any]:
    """What the project's macros printed, by name."""
    return dict(json.loads(line.removeprefix(MARKER)) for line in ended.printed() if line.startswith(MARKER))


def _as_test(name: str, rule: Rule) -> dict[str, Any]:
    meta = {**rule.meta, "on_violation": rule.action} if rule.action else rule.meta
    return {rule.test: {"name": name, "arguments": rule.arguments, "config": {**rule.config, "meta": meta}}}
