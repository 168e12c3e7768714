"""Imported once by the fork server, so that each dbt process starts with dbt imported and with dbt's own caches full.

The caches of macros go by a macro's whole text, so they cannot hide a change.
"""

import gc
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from dbt.cli.main import dbtRunner
from dbt.clients.jinja_static import statically_extract_macro_calls
from dbt_common.clients import jinja
from dbt_common.tests import enable_test_caching

from harness.declare import expect
from harness.engines import engine_named
from harness.project import PACKAGE, Project

ENGINES = os.environ.get("ENGINES", "duckdb").split()
BLOCKS = {"macro", "materialization", "test", "data_test"}


def _parse_a_project(folder: Path) -> None:
    """Twice, since dbt generates the code that reads a saved parse when it first needs it."""
    project = Project(engine_named("duckdb"), folder)
    places = [f"--{option}={folder}" for option in ("project-dir", "profiles-dir", "log-path")]
    for kind in ("table", "incremental"):
        rule = expect("has_id", "id > 0", "drop")
        project.model("orders", "select 1 as id", rule, columns=[{"name": "id"}], materialized=kind)
        # The static parser starts threads, for which a forked process would wait forever.
        dbtRunner().invoke(["parse", "--no-static-parser", "--log-level=none", *places])


def _macro_files() -> Iterator[Path]:
    yield from (PACKAGE / "macros").rglob("*.sql")
    for name in {"global_project", *ENGINES, *["spark"] * ("databricks" in ENGINES)}:
        yield from Path(import_module(f"dbt.include.{name}").PACKAGE_PATH, "macros").rglob("*.sql")


def _compile_macros(file: Path) -> None:
    blocks: Any = jinja.extract_toplevel_blocks(file.read_text().strip(), BLOCKS, collect_raw_data=False)
    for block in blocks:
        macro: Any = SimpleNamespace(macro_sql=block.full_block)
        jinja.parse(macro.macro_sql)
        jinja.template_cache.get_node_template(macro)
        statically_extract_macro_calls(macro.macro_sql, {})


gc.disable()
for _module in ("build", "run", "test", "run_operation", "show", "snapshot", "seed"):
    import_module(f"dbt.task.{_module}")
for _module in ("pytest", "harness.shortcuts", *(f"dbt.adapters.{name}" for name in ENGINES)):
    import_module(_module)
for _name in ENGINES:
    engine_named(_name)
enable_test_caching()
with tempfile.TemporaryDirectory(prefix="sluice-warm-up-") as _folder:
    _parse_a_project(Path(_folder))
for _file in _macro_files():
    with suppress(Exception):  # A broken macro is for the test's own dbt command to report.
        _compile_macros(_file)
gc.collect()
gc.freeze()
gc.set_threshold(200_000)
gc.enable()
