"""What is refused on Databricks before anything is written."""

import pytest

from harness.declare import check, expect, select

pytestmark = pytest.mark.engines("databricks")

ROWS = select("id int, amount int", (1, 100), (2, -10))
STREAM = "select * from stream {{ ref('raw') }}"
MASKED = [{"name": "amount", "column_mask": {"function": "hide"}}]
FILTERED = {"function": "mine", "columns": ["id"]}
DOWNSTREAM = "Put the rule on a table or an incremental model downstream"

# Each rule, with its reason and its alternative.
REFUSED = {
    "kept": (expect("kept", "amount > 0", "quarantine"), "no `quarantine`", "sluice.broken_rules(...)"),
    "tolerant": (expect("tolerant", "amount > 0", "fail", error_if=">5%"), '`error_if: ">5%"`', DOWNSTREAM),
    "quiet": (expect("quiet", "amount > 0", "warn", warn_if=">10"), '`warn_if: ">10"`', DOWNSTREAM),
    "blocking": (expect("blocking", "amount > 0", "drop", error_if=">0"), '`error_if: ">0"`', "use `fail`"),
    "summed": (expect("summed", "amount > 0", "fail", fail_calc="sum(amount)"), "`fail_calc`", DOWNSTREAM),
    "nested": (expect("nested", "id in (select id from {{ ref('raw') }})", "drop"), "a subquery", "a column"),
    "scoped": (expect("scoped", "amount > 0", "drop", where="id in (select 1)"), "a subquery", "a column"),
    "ranked": (expect("ranked", "rank() OVER (order by id) = 1", "drop"), "a window", "a column"),
    "total": (expect("total", "SUM (amount) > 0", "warn"), "an aggregate", "a column"),
    "lucky": (expect("lucky", "rand() < 0.5", "drop"), "chance", "a column"),
    "single": (check("unique", "single", "drop", column_name="id"), "dbt.unique needs others", DOWNSTREAM),
    "related": (
        check("relationships", "related", "warn", column_name="id", to="ref('raw')", field="id"),
        "dbt.relationships needs others",
        DOWNSTREAM,
    ),
    "whole": (check("has_rows", "whole", "fail"), "shop.has_rows needs others", DOWNSTREAM),
    "Twin": (check("sluice.expect_all", "twins", "drop", rules={"twin": "id > 0", "Twin": "id > 1"}), "case", "Rename"),
}


@pytest.fixture(scope="module")
def project(new_unity_project):
    project = new_unity_project()
    project.write(
        "macros/has_rows.sql", "{% test has_rows(model) %}select 1 from {{ model }} having count(*) = 0{% endtest %}"
    )
    project.model("raw", ROWS, materialized="view")
    fine = expect("fine", "array_max(array(id)) > 0 and 'select sum(x) over' <> ''", "drop")
    project.model("refused", STREAM, fine, *(rule for rule, _, _ in REFUSED.values()), materialized="streaming_table")
    project.model("masked", ROWS, expect("a", "amount > 0", "quarantine"), columns=MASKED)
    project.model("filtered", ROWS, expect("b", "amount > 0", "warn"), row_filter=FILTERED, materialized="incremental")
    project.model(
        "masked_stream", STREAM, expect("c", "amount > 0", "drop"), columns=MASKED, materialized="streaming_table"
    )
    return project


@pytest.fixture(scope="module")
def refused(project):
    return project.step("run", ok=False)


@pytest.fixture(scope="module")
def late(project, refused):
    """What only shows once the model runs."""
    rules = select("name text, `constraint` text, on_violation text", ("held", "amount > 0", "quarantine"))
    project.model("rules", rules, materialized="view")
    listed = check("sluice.expect_all", "listed", "drop", rules_from="ref('rules')")
    project.model("from_table", STREAM + "\n-- depends_on: {{ ref('rules') }}", listed, materialized="streaming_table")
    project.model("bypassed", ROWS, expect("d", "amount > 0", "drop"), materialized="materialized_view")
    project.write(
        "macros/bypass.sql",
        "{% macro get_create_materialized_view_as_sql(relation, sql) %}"
        "{{ dbt.databricks__get_create_materialized_view_as_sql(relation, sql) }}{% endmacro %}",
    )
    apart = f"{project.schema}_apart"
    failed = {"from_table": "error", "bypassed": "error"}
    return project.step("run", "--exclude", "refused", "filtered", failed=failed, sluice_quarantine_schema=apart)


@pytest.mark.parametrize("name", REFUSED)
def test_a_rule_that_cannot_be_native_is_refused_by_name(refused, name):
    _, reason, alternative = REFUSED[name]
    lines = [line for line in refused.run.output.splitlines() if f"refused: the rule {name} cannot be" in line]
    assert lines
    assert reason in lines[0]
    assert alternative in lines[0]


def test_words_in_text_and_in_longer_names_are_no_obstacle(refused):
    assert "the rule fine" not in refused.run.output


def test_nothing_is_sent(refused):
    assert refused.raw == {}
    assert "create or replace" not in refused.log


def test_a_mask_or_a_row_filter_needs_a_schema_for_the_copies(refused):
    assert "masked: it has a column mask, and the copies" in refused.run.output
    assert "filtered: it has a row filter, and the copies" in refused.run.output
    assert "Set the var sluice_quarantine_schema" in refused.run.output


def test_with_that_schema_the_copies_are_kept_apart(project, late):
    assert project.column("masked", "id") == [1]
    assert project.query(f"select id from {project.schema}_apart.{project.schema}__masked__quarantine") == [{"id": 2}]
    assert not [name for name in project.relations() if name.startswith("masked__")]


def test_a_stream_is_not_copied_and_keeps_its_mask(refused, late):
    assert "masked_stream:" not in refused.run.output
    assert "`amount` int MASK hide, CONSTRAINT `c` EXPECT" in late.sent("masked_stream")[0]


def test_a_rule_tables_entry_is_refused_before_the_model_is_written(late):
    assert "the rule held cannot be a Lakeflow expectation" in late.run.message("from_table")
    assert late.sent("from_table") == []


def test_a_model_whose_expectations_were_not_emitted_fails(late):
    assert "EXPECT" not in late.sent("bypassed")[0]
    assert "went round the gate" in late.run.message("bypassed")
