"""Spares dbt work that each command repeats and that has no bearing on what a macro does.

None of this touches how a macro is found, compiled or called, or the SQL that it sends. With `SLUICE_PLAIN_DBT=1` dbt
runs without it.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any
from unittest.mock import patch

from dbt.clients import jinja_static
from dbt.contracts.graph.manifest import Manifest
from dbt.contracts.graph.nodes import Macro
from dbt.parser import manifest as loading
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients import agate_helper
from dbt_common.exceptions import base as errors
from dbt_common.utils.encoding import JSONEncoder


@contextmanager
def shortcuts() -> Iterator[None]:
    """For one dbt command, in a process of its own. A command writes its manifest twice, and only the last counts."""
    manifests: dict[Path, Manifest] = {}
    replacements: list[tuple[Any, str, Any]] = [
        (Manifest, "write", lambda manifest, path: manifests.update({Path(path).absolute(): manifest})),
        (
            loading,
            "generate_runtime_docs_context",
            _only_where_described(vars(loading)["generate_runtime_docs_context"]),
        ),
        # Each place where `dispatch` finds nothing makes an error, and each error reads the whole environment.
        (errors, "env_secrets", cache(errors.env_secrets)),
        # Each flag of an adapter reads the source of every frame on the stack.
        (BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt.adapters")),
        (agate_helper, "build_type_tester", _once_for_the_same_columns(agate_helper.build_type_tester)),
        # A new Jinja environment for each macro, only to parse a text whose tree is mostly cached.
        (jinja_static, "get_environment", cache(vars(jinja_static)["get_environment"])),
        # Each line of the log is formatted twice, and the file looked at, while other threads wait.
        (RotatingFileHandler, "shouldRollover", lambda *_: False),
    ]
    for owner, name, replacement in replacements:
        patch.object(owner, name, replacement).start()
    yield
    for path, manifest in manifests.items():
        _write(manifest, path)


def _write(manifest: Manifest, path: Path) -> None:
    """dbt's `json.dump` encodes in Python, and `json.dumps` in C."""
    content = manifest.writable_manifest().to_dict(omit_none=False, context={"artifact": True})
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, cls=JSONEncoder))


def _only_where_described(make_context: Callable[..., Any]) -> Callable[..., Any]:
    """dbt makes a context in which to render each macro's description, though few have one."""

    def context(config: Any, node: Any, *others: Any) -> Any:
        bare = isinstance(node, Macro) and not node.description and not any(each.description for each in node.arguments)
        return {} if bare else make_context(config, node, *others)

    return context


def _once_for_the_same_columns(build: Callable[..., Any]) -> Callable[..., Any]:
    """What guesses the types of a result's columns loads a locale each time that it is built."""
    cached = cache(build)
    return lambda text_columns, **options: cached(tuple(text_columns), **options)
