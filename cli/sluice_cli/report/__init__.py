"""`sluice report`, and the reading of the event log, which `sluice notify` shares."""
