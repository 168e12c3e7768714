"""`sluice quarantine`: the held rows, and decisions on them."""
