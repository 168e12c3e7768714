"""Models that a blocked or failed write, or a release of held rows, has left out of date."""

from datetime import UTC, datetime

import pytest

from harness.declare import expect, select
from harness.operations import operate
from suite.cli.command import Command, read_page, words
from suite.shorthand import MERGE, WARNING
from suite.status.asking import VIEW, exposure, having, states, status, trust

CHILDREN = [f"child_{number}" for number in range(1, 9)]


def offer(project, amount):
    project.model("payments", select("amount int", 5, amount), expect("paid", "amount > 0", "fail"))


def wrong_now(project):
    return words(read_page(Command(project).report()).select_one("#now"))


@pytest.mark.engines("duckdb")
def test_children_are_stale_until_they_are_built_after_the_mending(project):
    offer(project, 5)
    for number, name in enumerate(CHILDREN):
        project.model(name, "select * from {{ ref('payments') }}", materialized=["table", "view"][number % 2])
    exposure(project, "board_pack", "child_8")
    project.dbt("run")
    offer(project, -5)
    project.dbt("run", failed={"payments": "error"})
    project.dbt("run", "--select", "payments", failed={"payments": "error"})

    page = read_page(Command(project).report())
    assert "1 blocked, 8 stale" in words(page.select_one("#now h2"))
    [finding] = page.select("#now .finding")
    assert f"Stale downstream: {', '.join(CHILDREN)}. Exposures: board_pack" in words(finding)
    assert "child_8" in finding["data-names"].split()

    offer(project, 5)
    project.dbt("run", "--select", "payments")
    assert "8 stale" in wrong_now(project)
    [finding] = Command(project).message()["findings"]
    assert (finding["kind"], finding["subject"], finding["models"]) == ("stale", "payments", CHILDREN)

    project.dbt("run", "--select", *CHILDREN[1:])
    assert states(status(project)) == {"child_1": ["stale"]}
    project.dbt("run", "--select", "child_1")
    assert wrong_now(project).startswith("Nothing is wrong now")


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("hooks", [[], [WARNING]], ids=["quietly", "with_a_warning"])
def test_a_model_without_rules_that_fails_is_a_finding_until_it_is_built(project, hooks):
    offer(project, 5)
    project.model("plain", select("id int", 1))
    project.dbt("run")
    project.model("plain", "select no_such_column")
    project.dbt("run", "--select", "plain", failed={"plain": "error"})
    assert "1 failed" in wrong_now(project) and "plain" in wrong_now(project)
    assert [(one["kind"], one["subject"]) for one in Command(project).message()["findings"]] == [("failed", "plain")]
    project.model("plain", select("id int", 1), post_hook=hooks)
    project.dbt("run", "--select", "plain")
    assert status(project)["ok"]


def test_only_what_was_not_built_again_stays_stale_when_the_log_is_pruned(project):
    offer(project, 5)
    project.model("ledger", "select * from {{ ref('payments') }}")
    project.model("summary", "select * from {{ ref('ledger') }}")
    project.model("trust", VIEW, materialized="view")
    project.dbt("run", "--select", "trust")
    offer(project, -5)
    project.dbt("run", "--exclude", "trust", failed={"payments": "error"})
    assert set(trust(project, "blocked_upstream")) == {"payments", "ledger", "summary"}
    offer(project, 7)
    project.dbt("run", "--select", "payments", "ledger")
    project.dbt("run", "--select", "payments")
    operate(project, ("prune", {"older_than": "0 days"}))
    assert set(trust(project, "blocked_upstream")) == having(status(project), "stale") == {"summary"}
    project.dbt("run", "--select", "summary")
    assert trust(project, "blocked_upstream") == {}


def test_a_model_that_missed_released_rows_is_behind_with_all_after_it(project):
    project.model(
        "orders", select("id int, amount int", (1, -5), (2, 5)), expect("positive", "amount > 0", "quarantine")
    )
    newer = "{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}"
    project.model("sales", "select * from {{ ref('orders') }}" + newer, **MERGE)
    project.model("total", "select sum(amount) as amount from {{ ref('sales') }}")
    project.model("trust", VIEW, materialized="view")
    exposure(project, "board_pack", "total")
    project.dbt("run")
    project.write("models/orders.sql", select("id int, amount int", (1, 5), (2, 5)))
    project.dbt("run", "--exclude", "trust")
    assert project.column("total", "amount") == [5]
    found = status(project)
    assert states(found) == {name: ["behind"] for name in ("board_pack", "sales", "total")}
    assert (found["summary"], found["causes"][0]["subject"]) == ("2 behind", "orders")
    assert set(trust(project, "behind")) == {"sales", "total"}
    project.dbt("run", "--full-refresh", "--select", "sales+")
    assert project.column("total", "amount") == [10]
    assert status(project)["ok"] and trust(project, "behind") == {}


@pytest.mark.engines("duckdb")
def test_targets_that_share_a_log_and_a_schema_are_kept_apart(project):
    """Production keeps its model in the schema where development keeps another, and reads a source."""
    shared = f"{project.schema}_shared"
    outputs = {"test": project.output, "prod": {**project.output, "schema": shared}}
    project.write("profiles.yml", {"shop": {"target": "test", "outputs": outputs}})
    project.write("models/raw.yml", {"sources": [{"name": "raw", "schema": shared, "tables": [{"name": "feed"}]}]})
    project.configure(vars={"sluice_schema": shared})
    project.model("rates", select("id int", 1), schema="shared")
    project.model("trust", VIEW, materialized="view")
    offer(project, 5)
    project.dbt("run")
    offer(project, -5)
    project.dbt("run", "--target", "prod", failed={"payments": "error"})
    assert status(project)["ok"] and trust(project, "blocked_upstream") == {}
    assert status(project, "--target", "prod")["summary"] == "1 blocked"


@pytest.mark.engines("duckdb")
def test_a_quarantine_that_the_log_has_never_counted_is_read(project):
    positive = expect("positive", "id > 0", "quarantine")
    for batch in [(1, -1, -2), (2, -3)]:
        project.model("orders", select("id int", *batch), positive, materialized="incremental")
        project.dbt("run")
    project.query("alter table @sluice_event_log drop column held_records")
    assert [one["held_records"] for one in status(project)["causes"]] == [3]


@pytest.mark.engines("duckdb")
def test_a_view_that_holds_new_rows_needs_no_build_to_be_a_cause(project):
    project.model("feed", select("id int", 1))
    project.model(
        "orders", "select * from {{ ref('feed') }}", expect("positive", "id > 0", "quarantine"), materialized="view"
    )
    project.dbt("run")
    project.query("insert into @feed values (-1)")
    assert states(status(project)) == {"orders": ["incomplete"]}


@pytest.mark.engines("duckdb")
def test_a_table_that_is_built_before_its_parent_stays_stale(project):
    offer(project, 5)
    project.model("ledger", "select * from {{ ref('payments') }}")
    project.model("summary", "select sum(amount) as amount from {{ ref('ledger') }}")
    project.model("trust", VIEW, materialized="view")
    project.dbt("run")
    offer(project, -5)
    project.dbt("run", "--select", "payments", failed={"payments": "error"})
    since = datetime.now(UTC).isoformat()
    project.dbt("run", "--select", "ledger+")
    [finding] = Command(project).message("--since", since, "--select", "summary")["findings"]
    assert (finding["kind"], finding["subject"]) == ("blocked", "payments")

    offer(project, 100)
    for name in ("payments", "summary", "ledger", "ledger"):
        project.dbt("run", "--select", name)
    assert project.column("summary", "amount") == [10]
    assert set(trust(project, "blocked_upstream")) == having(status(project), "stale") == {"summary"}


@pytest.mark.engines("duckdb")
def test_a_table_that_is_not_built_after_a_release_is_behind(project):
    project.model("revenue", "select sum(amount) as amount from {{ ref('orders') }}")
    project.model("trust", VIEW, materialized="view")
    for amount, selected in [(-100, "*"), (100, "orders")]:
        project.model("orders", select("amount int", 5, amount), expect("positive", "amount > 0", "quarantine"))
        project.dbt("run", "--select", selected)
    assert project.column("revenue", "amount") == [5]
    assert set(trust(project, "behind")) == having(status(project), "behind") == {"revenue"}
    project.dbt("run", "--select", "revenue")
    assert status(project)["ok"]


@pytest.mark.engines("duckdb")
def test_a_blocked_batch_is_a_cause_until_that_batch_is_written(project):
    def run(day, first_amount, **expected):
        rows = select("at_time timestamp, amount int", (datetime(2024, 1, 1), first_amount), (datetime(2024, 1, 2), 5))
        project.model("feed", rows, event_time="at_time")
        days = "--event-time-start", f"2024-01-0{day}", "--event-time-end", f"2024-01-0{day + 1}"
        project.dbt("run", *days, **expected)

    batches = {
        "incremental_strategy": "microbatch",
        "event_time": "at_time",
        "batch_size": "day",
        "begin": "2024-01-01",
    }
    paid = expect("paid", "amount > 0", "fail")
    project.model("daily", "select * from {{ ref('feed') }}", paid, materialized="incremental", **batches)
    project.model("trust", VIEW, materialized="view")
    run(2, -5)
    run(1, -5, ok=None)
    run(2, -5)
    operate(project, ("prune", {"older_than": "0 days"}))
    assert (status(project)["summary"], set(trust(project, "blocked_upstream"))) == ("1 blocked", {"daily"})
    run(1, 5)
    run(2, 5)
    operate(project, ("prune", {"older_than": "0 days"}))
    assert status(project)["ok"]


@pytest.mark.engines("duckdb")
def test_a_failed_seed_or_hook_is_a_cause_and_nothing_outlasts_its_mending(project):
    def define(hook, kind, *rules):
        project.model("hooked", select("id int", 1), expect("has_id", "id > 0", "drop"), post_hook=hook)
        project.model("inlined", "select no_such_column" if kind == "table" else select("id int", 1), materialized=kind)
        project.model("reader", "select * from {{ ref('inlined') }}")
        project.model("orders", select("id int", 1, -1), *rules, materialized="incremental")

    define({"sql": "select no_such_column", "transaction": False}, "table", expect("positive", "id > 0", "quarantine"))
    project.configure(seeds={"+column_types": {"id": "int"}})
    project.write("seeds/rates.csv", "id\nx\n")
    project.dbt("build", ok=None)
    failed = {one["subject"] for one in status(project)["causes"] if one["kind"] == "failed"}
    assert failed == {"hooked", "inlined", "rates"}

    define([], "ephemeral")
    project.write("seeds/rates.csv", "id\n1\n")
    project.query("drop table @orders__quarantine")
    project.dbt("seed")
    project.dbt("run")
    assert status(project)["causes"] == []
