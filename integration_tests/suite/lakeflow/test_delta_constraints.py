"""sluice's Delta constraints beside those of a contract, which the adapter reconciles, and those of a person."""

import re

import pytest

from harness.declare import check, select

pytestmark = pytest.mark.engines("databricks")

HOOK = {
    "materialized": "incremental",
    "incremental_strategy": "append",
    "post_hook": "{{ sluice.apply_constraints() }}",
}
CONTRACT = [
    {"name": "id", "data_type": "int", "constraints": [{"type": "not_null"}]},
    {"name": "qty", "data_type": "int"},
]


def not_null(column):
    return check("not_null", f"has_{column}", column_name=column)


def checks(project, table):
    keys = [row["key"] for row in project.query(f"show tblproperties @{table}")]
    return sorted(re.findall(r"delta\.constraints\.(\w+?)(?:_[0-9a-f]{8})?\b", " ".join(keys)))


def build_twice(project):
    """A first build, a CHECK from someone else, and an incremental run."""
    rows = select("id int, qty int", (1, 1))
    project.model(
        "orders",
        rows,
        not_null("id"),
        not_null("qty"),
        columns=CONTRACT,
        contract={"enforced": True},
        on_schema_change="fail",
        **HOOK,
    )
    project.step("run")
    project.query("alter table @orders add constraint stray check (qty < 100)")
    return project, project.step("run")


@pytest.fixture(scope="module", params=[False, True], ids=["v1", "v2"])
def contracted(request, new_unity_project):
    return build_twice(new_unity_project(flags={"use_materialization_v2": request.param}))


def test_the_hook_restores_its_constraints_after_the_adapter_removes_them(contracted):
    project, _ = contracted
    assert checks(project, "orders") == ["sluice_has_qty"]


@pytest.mark.parametrize("second_materializations", [False, True], ids=["v1", "v2"])
def test_the_manuals_macro_keeps_the_adapter_from_removing_them(new_unity_project, documented, second_materializations):
    project = new_unity_project(flags={"use_materialization_v2": second_materializations})
    path = "macros/fetch_tbl_properties.sql"
    project.write(path, documented[path])
    _, second = build_twice(project)
    assert re.findall(r"(?im)^\s*alter table \S+ (.*)", second.log) == ["DROP CONSTRAINT IF EXISTS stray;"]
    assert "alter table" not in second.log
    assert checks(project, "orders") == ["sluice_has_qty"]


def test_both_the_contract_and_sluice_refuse_a_null(contracted):
    project, _ = contracted
    with pytest.raises(Exception, match="NOT NULL constraint violated for column: id"):
        project.query("insert into @orders values (null, 1)")
    with pytest.raises(Exception, match="CHECK constraint sluice_has_qty"):
        project.query("insert into @orders values (2, null)")


def test_a_persons_not_null_outlives_the_test_of_that_column(new_unity_project):
    """`qty` is NOT NULL only in a comment and inside a struct, so sluice makes it so, and later lifts it."""
    project = new_unity_project()
    project.query(f"create schema {project.schema}")
    columns = "`Id` int not null, pair struct<a: int, qty: int not null>, qty int comment 'it\\'s, qty INT NOT NULL'"
    project.query(f"create table @orders ({columns})")
    rows = "select 1 as Id, named_struct('a', 1, 'qty', 1) as pair, 1 as qty"
    project.model("orders", rows, not_null("id"), not_null("qty"), **HOOK)
    project.step("run")
    assert checks(project, "orders") == ["sluice_has_qty"]

    project.model("orders", rows, **HOOK)
    project.step("run")
    project.query("insert into @orders values (2, named_struct('a', 1, 'qty', 1), null)")
    with pytest.raises(Exception, match="NOT NULL constraint violated for column: Id"):
        project.query("insert into @orders values (null, named_struct('a', 1, 'qty', 1), 1)")
