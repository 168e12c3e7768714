"""`--write` adds to a schema file, and keeps what it has."""

import difflib

import pytest
import yaml

from sluice_cli.suggest.rules import Column, Rule, Subject
from sluice_cli.suggest.schema_file import SchemaFile
from suite.authoring.running import command, declared_in

EXISTING = """\
# The shop's models
version: 2

models:
  - name: orders  # one row for each order
    description: 'Orders, as "placed"'
    columns:
      - name: ID
        tests:
          - unique  # the key

      # What the customer paid
      - name: amount
        description: >
          In cents,
          with tax.

  # Kept by another team
  - name: shops
    config: {enabled: yes}
"""
FLUSH = EXISTING.replace("\n      ", "\n    ").replace("\n        - unique", "\n      - unique").replace("\n  ", "\n")
RULES = [Subject("orders", Column(name, name)).rule("given", "not_null") for name in ("id", "amount", "shop")]


def merged(text, *rules):
    file = SchemaFile(text)
    assert not [name for rule in rules for name in file.add(rule)] and file.only_grew()
    return str(file)


@pytest.mark.parametrize("text", [EXISTING, FLUSH], ids=["indented", "flush"])
def test_every_line_stays_and_comments_stay_with_what_they_are_about(text):
    after = merged(text, *RULES, Subject("orders").expect("true", "true"))
    assert [line for line in difflib.ndiff(text.splitlines(), after.splitlines()) if line.startswith("- ")] == []
    lines = [line.strip() for line in after.splitlines()]
    assert lines[lines.index("# What the customer paid") + 1] == "- name: amount"
    assert lines[lines.index("# Kept by another team") + 1] == "- name: shops"
    orders = yaml.safe_load(after)["models"][0]
    assert [len(column.get("tests") or column["data_tests"]) for column in orders["columns"]] == [2, 1, 1]
    assert orders["columns"][1]["description"] == "In cents, with tax.\n"


def test_a_shared_list_gains_the_rule_for_one_column_only():
    text = "models:\n- name: orders\n  columns:\n  - {name: id, tests: &key [unique]}\n  - {name: b, tests: *key}\n"
    first, second = yaml.safe_load(merged(text, RULES[0]))["models"][0]["columns"]
    assert (len(first["tests"]), second["tests"]) == (2, ["unique"])


def test_what_an_anchor_shares_keeps_its_meaning():
    text = "models:\n- name: orders\n  columns: &all\n  - {name: id, meta: {pii: no}}\n- name: shops\n  columns: *all\n"
    orders, shops = yaml.safe_load(merged(text, RULES[0]))["models"]
    assert orders["columns"][0]["meta"] == {"pii": False} and "data_tests" not in shops["columns"][0]


@pytest.mark.parametrize("text", ["# A header\n---\nmodels:  # all\n- name: orders\n", "# models:\n#   - name: orders"])
def test_a_header_stays(text):
    assert merged(text, RULES[0]).startswith(text)


def test_an_expect_all_gains_the_entries_that_it_lacks():
    def expect_all(**rules):
        return Rule("orders", "all", "sluice.expect_all", arguments={"rules": rules})

    file = SchemaFile(merged("", expect_all(a="a > 0")))
    assert file.add(expect_all(a="a > 1", b="b > 0")) == ["a"]
    assert declared_in(str(file))["all"]["arguments"]["rules"] == {"a": "a > 0", "b": "b > 0"}


@pytest.mark.engines("duckdb")
def test_an_import_goes_into_each_models_own_file_once(project):
    for name in ("orders", "shops", "bare"):
        project.write(f"models/{name}.sql", "select -1 as id, 1 as amount")
    file = project.folder / "models/shop.yml"
    file.write_bytes(EXISTING.replace("\n", "\r\n").encode())
    tables = (f"create table {name} (constraint positive expect (id > 0));" for name in ("ORDERS", "bare", "missing"))
    project.write("pipeline.sql", "\n".join(tables))

    arguments = ("import", "lakeflow", project.folder / "pipeline.sql", "--write")
    said = command(*arguments, project=project).stderr
    assert "Added 1 rule to models/shop.yml" in said and "Added 1 rule to models/bare.yml" in said
    assert "no model named missing" in said
    written = file.read_bytes()
    assert written.count(b"\n") == written.count(b"\r\n")
    assert "was left as it is" in command(*arguments, project=project).stderr and file.read_bytes() == written

    run = project.dbt("build")
    assert [run.verdict(f"{name}_expectations_warn") for name in ("orders", "bare")] == [("warn", 1)] * 2
