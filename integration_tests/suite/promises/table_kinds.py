"""A Unity Catalog that reports two kinds of table which the local Spark cannot. Both are really Delta tables."""

from unittest.mock import patch

from harness.local_spark import connector
from harness.local_spark.client import Result
from harness.local_spark.unity import CATALOG, UnitySession

__all__ = ["CATALOG", "install"]

# By the table's name: its format and its type.
KINDS = {"cloned": ("delta", "managed_shallow_clone"), "iceberg": ("iceberg", "managed")}


class KindsSession(UnitySession):
    def sql(self, statement):
        result = super().sql(statement.replace("using iceberg", "using delta"))
        if "databricks_table_type" not in dict(result.columns):
            return result
        rows = []
        for name, kind, file_format, owner, table_type in result.rows:
            file_format, table_type = KINDS.get(name, (file_format, table_type))
            rows.append((name, kind, file_format, owner, table_type))
        return Result(result.columns, rows)


def install():
    patch.object(connector, "Session", KindsSession).start()
