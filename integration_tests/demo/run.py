"""Builds the demo project afresh and shows what the rules did. It needs `dbt` and `sluice` on the PATH."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb

HERE = Path(__file__).resolve().parent
PROJECT = ("--project-dir", str(HERE), "--profiles-dir", str(HERE))

# Every other model, seed and test must succeed.
EXPECTED = {
    "amount_positive": "warn",
    "has_customer": "warn",
    "ticket_paid": "warn",
    "gold_orders": "error",
    "has_order_id": "skipped",
    "daily_revenue": "skipped",
}

SALES = "from gold_sales order by order_date"
SHOWN = {
    "Orders that arrived": "from bronze_orders",
    "silver_orders has those with amount > 0. The missing customer only warns": "from silver_orders",
    "Its quarantine keeps the others, with the rules that they broke": """
        select order_id, customer_id, amount, _sluice_rules from silver_orders__quarantine order by order_id""",
    "silver_tickets was offered 100, -10, 50 and 0, and drops what is not above 0": "from silver_tickets",
    "gold_orders was blocked by this row, so daily_revenue was skipped": """
        select order_id, order_date, revenue, _sluice_rules from gold_orders__blocked""",
    "gold_sales lacks the held order 102 of 5 January": SALES,
    "The event log has each write": """
        select dataset, outcome, input_records as input, output_records as output, dropped_records as dropped,
          quarantined_records as quarantined, warned_records as warned
        from sluice_event_log where event_type = 'write' order by event_time""",
    "and each rule": """
        select dataset, name, action, passed_records as passed, failed_records as failed, status
        from sluice_event_log where event_type = 'rule' order by event_time, name""",
}


SHOWN_AFTERWARDS = {
    "Order 102 has left the quarantine": "select order_id, amount from silver_orders__quarantine",
    "fct_sales had passed its day, so it read everything once, and gold_sales has the 50": SALES,
}


def run(*command: str, status: int = 0) -> None:
    print(f"\n$ {' '.join(command)}", flush=True)
    ended = subprocess.run([*command, *PROJECT], cwd=HERE, check=False).returncode
    if ended != status:
        sys.exit(f"`{' '.join(command)}` ended with status {ended}, and the demo expects {status}.")


def check_results() -> None:
    """The build must have failed at the gate of gold_orders, and nowhere else."""
    results = json.loads((HERE / "target/run_results.json").read_text())["results"]
    by_name = {result["unique_id"].split(".")[2]: result for result in results}
    found = {name: result["status"] for name, result in by_name.items() if result["status"] not in ("success", "pass")}
    if found != EXPECTED or "gold_orders__blocked" not in by_name["gold_orders"]["message"]:
        sys.exit(f"Only a blocked write of gold_orders should have stopped the build, but it gave {found}.")


def show(queries: dict[str, str]) -> None:
    with duckdb.connect(HERE / "build/demo.duckdb", read_only=True) as warehouse:
        for title, query in queries.items():
            print(f"\n{title}:")
            warehouse.sql(query).show(max_width=120)


def check_gold() -> None:
    with duckdb.connect(HERE / "build/demo.duckdb", read_only=True) as warehouse:
        sales = [amount for _, amount in warehouse.sql(SALES).fetchall()]
    if sales != [300, 120]:
        sys.exit(f"The corrected order should have reached gold_sales, which has {sales}.")


def main() -> None:
    for made in ("build", "target"):
        shutil.rmtree(HERE / made, ignore_errors=True)
    run("dbt", "deps", "--quiet", "--upgrade")
    run("dbt", "build", status=1)
    check_results()
    print("\nThat error is the point: a `fail` rule stopped a bad write.")
    show(SHOWN)

    print("\nOrder 102 has a sign that slipped. Someone corrects it, and the next build takes it to gold.")
    correction = ("--where", "order_id = 102", "--set", "amount=50", "--reason", "A sign slipped")
    run("sluice", "quarantine", "correct", "silver_orders", *correction)
    run("dbt", "build", "--quiet", "--select", "silver_orders", "fct_sales+")
    check_gold()
    show(SHOWN_AFTERWARDS)
    run("sluice", "report", "--output", str(HERE / "report.html"))


if __name__ == "__main__":
    main()
