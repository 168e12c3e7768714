"""Everything that the stand-in does itself, because Databricks has it and open-source Spark with Delta does not.

| Databricks | Here |
|---|---|
| The catalog `hive_metastore` | The name is replaced by `spark_catalog`, outside strings and comments |
| `RENAME TO` a name of three parts | The catalog is left out |
| A runtime version | 15.4, for which the adapter emits neither `REPLACE ON` nor `COMMENT ON COLUMN` |
| `ALTER COLUMN ... SET NOT NULL` | A check for NULLs, then a commit of the changed schema, which Delta enforces |
| `SHOW CREATE TABLE` of a Delta table, which shows `NOT NULL` | Spark's own answer, without Delta's refusal |
| `DELETE` with a subquery | One commit that replaces the table's rows with those that stay |

Every other statement reaches Spark as it was written. So what else Spark lacks fails: `GRANT`, `SHOW GRANTS`,
`information_schema`, tags, masks, row filters, primary and foreign keys, streaming tables and materialized views.
A test that needs Unity Catalog's answers adds `unity.py` in its dbt process, and one that needs a current runtime
adds `current_runtime.py`.
"""

import json
import re
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import lit

from harness.local_spark.client import SparkError

RUNTIME = {"spark.databricks.clusterUsageTags.sparkVersion": "15.4.x-scala2.12"}

_COMMENT = r"--[^\n]*|/\*.*?\*/"
_STRING = r"""\br'[^']*'|\br"[^"]*"|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_NAME = r"(?:`[^`]*`|\w)+"
_TABLE = rf"(?P<table>{_NAME}(?:\.{_NAME})*)"
_START = rf"(?>\s|{_COMMENT})*"
_FLAGS = re.IGNORECASE | re.DOTALL

TOKEN = re.compile(rf"{_COMMENT}|{_STRING}|{_NAME}", _FLAGS)
SET_NOT_NULL = re.compile(
    rf"{_START}alter\s+table\s+{_TABLE}\s+(?:alter|change)\s+(?:column\s+)?(?P<column>{_NAME})"
    rf"\s+set\s+not\s+null{_START};?{_START}",
    _FLAGS,
)
SHOW_CREATE_TABLE = re.compile(rf"{_START}show\s+create\s+table\b", _FLAGS)
DELETE = re.compile(
    rf"{_START}delete\s+from\s+{_TABLE}(?P<alias>(?:\s+as)?\s+{_NAME})??\s+where\b(?P<condition>.*)", _FLAGS
)


def execute(spark: SparkSession, statement: str) -> DataFrame:
    statement = TOKEN.sub(_local_name, statement).replace(" RENAME TO `spark_catalog`.", " RENAME TO ")
    if match := SET_NOT_NULL.fullmatch(statement):
        return _set_not_null(spark, **match.groupdict())
    try:
        return spark.sql(statement)
    except AnalysisException as error:
        if error.getCondition() == "DELTA_UNSUPPORTED_SUBQUERY" and (match := DELETE.fullmatch(statement)):
            return _delete(spark, **match.groupdict(""))
        if error.getCondition() == "DELTA_OPERATION_NOT_ALLOWED" and SHOW_CREATE_TABLE.match(statement):
            return _show_create_table(spark, statement)
        raise


def _local_name(token: re.Match[str]) -> str:
    return "`spark_catalog`" if token[0].strip("`").lower() == "hive_metastore" else token[0]


def _delete(spark: SparkSession, table: str, alias: str, condition: str) -> DataFrame:
    staying = f"select * from {table}{alias} where ({condition}\n) is not true"
    return spark.sql(f"insert into {table} replace where true {staying}")


def _show_create_table(spark: SparkSession, statement: str) -> DataFrame:
    state = spark._jsparkSession.sessionState()
    unchecked = state.analyzer().execute(state.sqlParser().parsePlan(statement))
    text = state.planner().plan(unchecked).next().executeCollect()[0].getString(0)
    return spark.range(1).select(lit(text).alias("createtab_stmt"))


def _set_not_null(spark: SparkSession, table: str, column: str) -> DataFrame:
    jvm: Any = spark._jvm
    delta, session = jvm.org.apache.spark.sql.delta, spark._jsparkSession
    identifier = session.sessionState().sqlParser().parseTableIdentifier(".".join(TOKEN.findall(table)[-2:]))
    transaction = delta.DeltaLog.forTable(session, identifier).startTransaction()
    transaction.readWholeTable()  # So that a write between the check and the commit is a conflict.

    name = column.removeprefix("`").removesuffix("`").replace("``", "`")
    if nulls := spark.sql(f"select 1 from {table} where {column} is null").count():
        problem = f"{nulls} rows in {table} violate the new NOT NULL constraint on {name}"
        raise SparkError(f"[DELTA_NEW_NOT_NULL_VIOLATION] {problem}")

    old = transaction.metadata()
    schema = json.loads(old.schemaString())
    for field in schema["fields"]:
        field["nullable"] &= field["name"].lower() != name.lower()
    before = (old.id(), old.name(), old.description(), old.format())
    after = (old.partitionColumns(), old.configuration(), old.createdTime())
    transaction.updateMetadata(old.copy(*before, json.dumps(schema), *after), False)
    (changed,) = (field for field in transaction.metadata().schema().fields() if field.name().lower() == name.lower())
    no_path, no_position = jvm.PythonUtils.toSeq([]), jvm.scala.Option.empty()
    operation = getattr(delta, "DeltaOperations$ChangeColumn")(no_path, changed.name(), changed, no_position)
    transaction.commit(jvm.PythonUtils.toSeq([]), operation)
    return DataFrame(session.emptyDataFrame(), spark)
