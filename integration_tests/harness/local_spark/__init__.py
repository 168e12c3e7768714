"""One local Spark with Delta Lake that every process of a test run shares. It stands in for Databricks."""

# Tests read this where pyspark is not installed, so it is not among the other settings in session.py.
MOST_CACHED_TABLES = 100
