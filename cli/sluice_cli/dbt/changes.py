"""Which models have other rules than they had. dbt's own `state:modified` does not compare a test's `meta`."""

import json
from collections import defaultdict
from typing import Any

from sluice_cli.dbt.manifest import Manifest, Node, word

NO_ACTION = ("none", "null", "false", "off")
LAKEFLOW_ACTIONS = {"drop_row": "drop", "fail_update": "fail"}
SWITCHES = {"shadow": False, "keep_one_copy": False, "constraint": True}
MODEL_SETTINGS = ("quarantine_exclude", "quarantine_ignore", "quarantine_only", "quarantine_grants")


def changed_models(before: Manifest, now: Manifest) -> list[str]:
    """The selectors of today's models and snapshots whose rules are new, changed or gone."""
    old, new = _declarations(before), _declarations(now)
    return sorted(
        {
            node.name if node.version is None else f"{node.name}.v{node.version}"
            for node_id, node in now.nodes.items()
            if node.resource_type in ("model", "snapshot") and old[node_id] != new[node_id]
        }
    )


def _declarations(manifest: Manifest) -> dict[str, set[str]]:
    """For each node, all that decides what its gate does, with one text for each rule or setting."""
    found: dict[str, set[str]] = defaultdict(set)
    for node_id, node in manifest.nodes.items():
        owner = node.attached_node or node_id
        declared = _rule(node, owner) if node.resource_type == "test" else _settings(node)
        if declared:
            found[owner].add(json.dumps(declared, sort_keys=True))
    return found


def _action(given: object) -> str | None:
    return None if word(given) in NO_ACTION else LAKEFLOW_ACTIONS.get(word(given), word(given))


def _rule(test: Node, owner: str) -> dict[str, Any]:
    """A rule's `message` is left out, since no row depends on it. A snapshot's tests take no default."""
    settings = test.settings
    key = "on_violation" if "on_violation" in settings or owner.startswith("snapshot.") else "default_on_violation"
    if not _action(settings.get(key)):
        return {}
    return {
        "name": test.name,
        "test": test.test_metadata,
        key: _action(settings[key]),
        "keep_first_by": settings.get("keep_first_by"),
        **{name: word(settings.get(name, usual)) in ("true", "yes", "on", "1") for name, usual in SWITCHES.items()},
        **test.config.model_dump(exclude={"meta"}),
        "severity": word(test.config.severity),
    }


def _settings(model: Node) -> dict[str, Any]:
    declared = {name: model.settings[name] for name in MODEL_SETTINGS if name in model.settings}
    for name, holder in [("", model), *model.columns.items()]:
        if "contract_on_violation" in holder.settings:
            declared[f"contract_on_violation {name}"] = _action(holder.settings["contract_on_violation"])
    return declared
