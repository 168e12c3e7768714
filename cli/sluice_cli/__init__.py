"""The `sluice` command: reports, alerts, quarantine work and rule authoring for the sluice dbt package."""
