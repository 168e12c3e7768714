"""The user's dbt project: how the command reaches it, and what its files alone can tell."""
