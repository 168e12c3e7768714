"""`sluice changed`, and the slim CI run that it is for."""

import json
import shutil

import pytest

from harness.declare import check, expect
from suite.cli.command import Command, read_page, sluice, words
from suite.shorthand import amounts

pytestmark = pytest.mark.engines("duckdb")
ROWS = amounts((1, 1), (2, -1))
CONTRACT = {"contract": {"enforced": True}, "columns": [{"name": name, "data_type": "int"} for name in ("id", "amt")]}
SNAPSHOT = {"unique_key": "id", "strategy": "check", "check_cols": "all"}

# For each model, the action and the config of its test, before and after.
CHANGED = {
    "action": (("warn", {}), ("drop", {})),
    "became_a_rule": ((None, {"severity": "warn"}), ("warn", {"severity": "warn"})),
    "no_longer_a_rule": (("warn", {"severity": "warn"}), ("none", {"severity": "warn"})),
    "threshold": (("drop", {}), ("drop", {"error_if": ">90%"})),
    "left_shadow": (("drop", {"meta": {"shadow": True}}), ("drop", {})),
    "defaulted": ((None, {}), (None, {"meta": {"default_on_violation": "drop"}})),
}
SAME = {
    "untouched": (("drop", {}), ("drop", {})),
    "respelt": (("drop", {}), (" Drop Row", {"meta": {"shadow": "no"}})),
    "reworded": (("drop", {}), ("drop", {"meta": {"message": "Ask billing."}})),
    "labelled": (("drop", {}), ("drop", {"meta": {"label": "Sales", "cost_centre": 7}})),
    "ordinary": ((None, {}), (None, {"severity": "warn"})),
}
CHANGED_SETTINGS = {"excluding": {"quarantine_exclude": ["id"]}, "ignoring": {"Quarantine-Ignore": "id"}}
OTHER_META = {"owned": {"owner": "Billing", "cost_centre": 7}, "limited": {"quarantine_max_rows": 5}}


def define(project, when):
    for name, states in {**CHANGED, **SAME}.items():
        action, config = states[when]
        project.model(name, ROWS, expect(f"{name}_positive", "amt > 0", action, **config))
    project.model("contracted", ROWS, **CONTRACT, meta={"contract_on_violation": ["fail", "drop"][when]})
    for name, meta in {**CHANGED_SETTINGS, **OTHER_META}.items():
        project.model(name, ROWS, expect(f"{name}_positive", "amt > 0", "quarantine"), meta=[{}, meta][when])
    project.snapshot("history", ROWS, check("unique", "once", ["warn", "fail"][when], column_name="id"), **SNAPSHOT)
    project.model(["removed", "added"][when], ROWS)


@pytest.fixture(scope="module")
def edited(new_project, tmp_path_factory):
    project, state = new_project(), tmp_path_factory.mktemp("state")
    define(project, 0)
    project.dbt("parse")
    shutil.copy(project.folder / "target/manifest.json", state)
    define(project, 1)
    return project, state


def changed(project, state):
    return sluice("changed", "--state", state, "--project-dir", project.folder, "--profiles-dir", project.folder)


def test_the_models_with_other_rules_are_printed_and_can_be_selected(edited):
    project, state = edited
    untouched = (project.folder / "target/manifest.json").read_bytes()
    ended = changed(project, state)
    assert (ended.status, ended.output.split()) == (0, sorted([*CHANGED, *CHANGED_SETTINGS, "contracted", "history"]))
    assert (project.folder / "target/manifest.json").read_bytes() == untouched

    project.dbt("build", "--select", *ended.output.split())
    assert project.column("action", "id") == [1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_that_was_saved_on_windows_reads_the_same(edited, tmp_path, encoding):
    project, _ = edited
    project.dbt("parse")
    text = json.dumps(json.loads((project.folder / "target/manifest.json").read_text()), indent=1)
    (tmp_path / "manifest.json").write_text(text, encoding=encoding, newline="\r\n")
    assert changed(project, tmp_path).output == "No model's rules have changed.\n"


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "There is no"), ("", "is not JSON"), ('{"results": []}', "is not a manifest"), ("[]", "is not a manifest")],
)
def test_a_file_that_is_no_manifest_is_named(edited, tmp_path, content, said):
    if content is not None:
        (tmp_path / "manifest.json").write_text(content)
    ended = changed(edited[0], tmp_path)
    assert ended.status == 1 and said in ended.output and "manifest.json" in ended.output


def test_a_project_that_does_not_parse_is_an_error_and_no_empty_list(edited, project):
    project.write("models/broken.sql", "select {{ ref('nothing') }}")
    ended = changed(project, edited[1])
    assert ended.status == 1 and "dbt could not parse the project" in ended.output


def test_alerts_carry_a_rules_message_and_leave_out_rules_in_shadow(project):
    live = expect("live", "amt > 0", "drop", meta={"message": "Ask billing."})
    project.model("orders", ROWS, live, expect("trial", "id > 5", "fail", meta={"shadow": True}))
    project.model("tried", ROWS, expect("other_trial", "id > 5", "drop", meta={"shadow": True}))
    project.dbt("run")
    command = Command(project)
    (finding,) = command.message()["findings"]
    assert [(rule["name"], rule["message"]) for rule in finding["rules"]] == [("live", "Ask billing.")]
    page = read_page(command.report())
    wrong_now = words(page.select_one("#now"))
    assert "Ask billing." in wrong_now and "other_trial" not in wrong_now
    assert "other_trial" in " ".join(map(words, page.select(".shadows")))
