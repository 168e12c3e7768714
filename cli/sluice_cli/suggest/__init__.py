"""`sluice suggest`, and the writing of rules as schema YAML, which `sluice import` shares."""
