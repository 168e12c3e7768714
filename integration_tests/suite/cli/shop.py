"""A shop whose log the package writes itself, on any engine: a backlog, a blocked model and what it held up."""

from datetime import UTC, datetime, timedelta

from harness.declare import check, expect, select
from harness.operations import operate
from suite.shorthand import MERGE

REGION = "Very Secret Region"


def build_shop(project):
    rows = select("id int, amount int", (1, 5), *((n, -n) for n in range(2, 8)))
    limits = {"quarantine_max_rows": "3", "quarantine_max_age": {"count": 7, "period": "day"}, "owner": "@orders-team"}
    positive = expect("positive", "amount > 0", "quarantine")
    project.model("orders", rows, positive, alias="sold", meta=limits, tags=["shop"], **MERGE)

    project.write("models/groups.yml", {"groups": [{"name": "finance", "owner": {"name": "Finance desk"}}]})
    paid = expect("paid", "amount > 0", "fail", error_if=">10%", meta={"message": "Ask the bank."})
    project.model("payments", select("amount int", 5), paid, group="finance", tags=["money"])
    project.model(
        "ledger", "select * from {{ ref('payments') }}", expect("booked", "amount > 0", "warn"), tags=["money"]
    )
    project.model("summary", "select * from {{ ref('ledger') }}")

    metrics = [
        check("sluice.expect_usual", name, "warn", metric=metric, column_name="amount", min_history=3, **grouping)
        for name, metric, grouping in [("by_region", "mean", {"group_by": "region"}), ("largest", "max", {})]
    ]
    trial = expect("on_trial", "amount > 5", "drop", severity="warn", meta={"shadow": True})
    project.model(
        "visits", select("region text, amount int", (REGION, 5), (REGION, 4711), *[(REGION, 2358)] * 3), *metrics, trial
    )
    project.dbt("run")

    operate(project, ("discard", {"model": "orders", "where": "id = 7", "reason": "A test order"}))
    long_ago = datetime.now(UTC) - timedelta(days=20, hours=1)
    project.query(
        f"update @sold__quarantine set _sluice_quarantined_at = timestamp '{long_ago:%Y-%m-%d %H:%M:%S}' where id = 2"
    )
    project.write("models/orders.sql", select("id int, amount int"))
    for _ in range(2):
        project.dbt("run", "--select", "orders", "visits", sluice_replay=True)
    project.write("models/payments.sql", select("amount int", 5, -5))
    project.dbt("run", failed={"payments": "error"})
    return project
