"""`--write`: merges rules into the project's own schema files."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ruamel.yaml.error import YAMLError

from sluice_cli.dbt.client import Dbt
from sluice_cli.dbt.manifest import Node
from sluice_cli.errors import SluiceError
from sluice_cli.files import read_text
from sluice_cli.suggest.rules import Rule
from sluice_cli.suggest.schema_file import SchemaFile
from sluice_cli.wording import count


def write_rules(dbt: Dbt, rules: Iterable[Rule]) -> list[str]:
    """Returns what was done, in sentences. No file is written unless all can be merged."""
    manifest, root = dbt.parse(), dbt.project_root()
    nodes = {
        node.name.lower(): node
        for node in manifest.nodes.values()
        if node.resource_type in ("model", "snapshot") and node.package_name == manifest.metadata.project_name
    }
    by_file: dict[Path, list[tuple[Rule, Node]]] = defaultdict(list)
    said = []
    for rule in rules:
        node = nodes.get(rule.model.lower())
        if not node:
            said.append(f"{rule.name} was not written: the project has no model named {rule.model}.")
        elif node.version is not None:
            said.append(f"{rule.name} was not written: {node.name} has versions. Put it under those that it is for.")
        else:
            by_file[_schema_path(node)].append((replace(rule, model=node.name), node))

    merged = {path: _merge(root / path, own) for path, own in by_file.items()}
    for path, (text, kept) in merged.items():
        added = sum(len(rule.arguments.get("rules", [rule])) for rule, _ in by_file[path]) - len(kept)
        if added:
            _save(root / path, text)
        said += [f"{name} is in {path} already, and was left as it is." for name in kept]
        said.append(f"Added {count(added, 'rule')} to {path}.")
    return said


def _schema_path(node: Node) -> Path:
    if node.patch_path:
        return Path(node.patch_path.partition("://")[2])
    return Path(node.original_file_path).with_suffix(".yml")


def _merge(path: Path, rules: list[tuple[Rule, Node]]) -> tuple[str, list[str]]:
    """The file's new text, and the names of the rules that it had already."""
    try:
        file = SchemaFile(read_text(path) if path.exists() else "")
    except YAMLError as error:
        raise SluiceError(f"{path} could not be merged into, so nothing was written: {error}") from None
    kept = [name for rule, node in rules for name in file.add(rule, f"{node.resource_type}s")]
    if not file.only_grew():
        raise SluiceError(f"Merging would change what {path} has, so nothing was written. Run this without --write.")
    return str(file), kept


def _save(path: Path, text: str) -> None:
    """A file keeps its line endings."""
    try:
        newline = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
        path.write_text(text, encoding="utf-8", newline=newline)
    except OSError as error:
        raise SluiceError(f"{path} could not be written: {error.strerror}.") from None
