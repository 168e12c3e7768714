"""Reaches the warehouse through the user's own `dbt`."""

import json
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from sluice_cli.dbt.failures import explain
from sluice_cli.dbt.manifest import Manifest, read_manifest
from sluice_cli.errors import SluiceError

MARKER = "sluice-json:"

FLAGS = ("--quiet", "--print", "--no-use-colors", "--log-format=text", "--log-level-file=none")

# Linux takes 131,072 bytes in one argument, and Windows 32,767 characters in a whole command.
MOST_BYTES = 30_000 if os.name == "nt" else 130_000

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Dbt:
    """Options that go to dbt as they are. For those left out, dbt's defaults and environment variables hold."""

    project_dir: Path | None = None
    profiles_dir: Path | None = None
    profile: str | None = None
    target: str | None = None
    vars: str | None = None

    def run_operation(self, macro: str, task: str, /, **arguments: object) -> str:
        """Run one of the package's macros, and return the JSON that it prints. `task` is what it does, for an error."""
        output = self._execute("run-operation", f"sluice.{macro}", "--args", _as_yaml(arguments), "--no-write-json")
        return _printed(output, task)

    def compile_macro(self, macro: str, task: str) -> str:
        """The same for a macro that sends no query. Unlike an operation, this does not connect to the warehouse."""
        with TemporaryDirectory() as folder:
            call = f"--inline={{{{ sluice.{macro}() }}}}"
            offline = ("--no-populate-cache", "--no-introspect", "--no-write-json", f"--target-path={folder}")
            return _printed(self._execute("compile", call, *offline), task)

    def select(self, selectors: Sequence[str]) -> set[str]:
        """The ids of the nodes that dbt's selectors mean."""
        output = self._execute(
            "ls", "--select", *selectors, "--output=json", "--output-keys=unique_id", "--no-write-json"
        )
        if "Encountered an error" in output:
            raise SluiceError(explain(output, "select the models"))
        return {json.loads(line)["unique_id"] for line in output.splitlines() if line.startswith("{")}

    def parse(self) -> Manifest:
        """The project as it is now. This needs a profile, and no warehouse."""
        with TemporaryDirectory() as folder:
            output = self._execute("parse", "--write-json", f"--target-path={folder}")
            manifest = Path(folder, "manifest.json")
            if manifest.exists():
                return read_manifest(manifest)
        raise SluiceError(explain(output, "parse the project"))

    def _execute(self, *arguments: str) -> str:
        """Callers keep dbt out of the project's target folder, whose files `dbt retry` and CI jobs read."""
        self.project_root()
        options = [f"--{name.replace('_', '-')}={value}" for name, value in vars(self).items() if value]
        return execute([*arguments, *FLAGS, *options])

    def project_root(self) -> Path:
        """dbt looks for profiles first, so it would blame them for a wrong folder."""
        given = self.project_dir or os.environ.get("DBT_ENGINE_PROJECT_DIR") or os.environ.get("DBT_PROJECT_DIR")
        folders = [Path(given)] if given else [Path.cwd(), *Path.cwd().parents]
        for folder in folders:
            if (folder / "dbt_project.yml").is_file():
                return folder
        raise SluiceError(
            f"There is no dbt_project.yml in {folders[0]}: run sluice in a dbt project, or name one with --project-dir."
        )


def fits_in_a_call(**arguments: object) -> bool:
    """Whether the operating system would pass these on to a macro."""
    text = _as_yaml(arguments)
    return len((subprocess.list2cmdline([text]) if os.name == "nt" else text).encode()) <= MOST_BYTES


def read_answer(kind: type[Answer], printed: str) -> Answer:
    try:
        return kind.model_validate_json(printed)
    except ValidationError as error:
        first = error.errors()[0]
        raise SluiceError(
            f"The project's sluice package gave an answer that this command cannot read "
            f"({'.'.join(map(str, first['loc']))}: {first['msg']}): install the same version of both."
        ) from None


def _as_yaml(arguments: object) -> str:
    return json.dumps(arguments, ensure_ascii=False)  # YAML does not read JSON's escapes for an emoji.


def _printed(output: str, task: str) -> str:
    if printed := re.search(f"^{MARKER}(.*)", output, re.MULTILINE):
        return printed[1]
    raise SluiceError(explain(output, task))


def execute(arguments: list[str]) -> str:
    """Run dbt, and return all that it printed."""
    try:
        return subprocess.run(
            ["dbt", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        ).stdout
    except FileNotFoundError:
        raise SluiceError("There is no `dbt` on the PATH: activate the environment that you run dbt in.") from None
    except OSError as error:
        raise SluiceError(f"The `dbt` on the PATH could not be started: {error.strerror}.") from None
