"""Starts Spark, with settings for the suite's many tiny tables or for the benchmark's large ones."""

import os
import sys
from pathlib import Path

from pyspark.sql import SparkSession

from harness.jars import jars_of
from harness.local_spark import MOST_CACHED_TABLES
from harness.local_spark.differences import RUNTIME

LIKE_DATABRICKS = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.sources.default": "delta",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
}
PRIVATE = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.catalogImplementation": "in-memory",
    # With a class loader for each session, every connection would compile the same generated code again.
    "spark.sql.artifact.isolation.enabled": "false",
}
# The defaults, 200 and 50 partitions, are for a cluster. On one machine they add seconds to every statement.
LARGE_TABLES = {
    "spark.master": "local[*]",
    "spark.driver.memory": "6g",
    "spark.sql.shuffle.partitions": str(os.cpu_count()),
    "spark.databricks.delta.snapshotPartitions": "1",
}
# Planning a statement makes many short-lived objects, hence the large young generation.
JAVA_OPTIONS = [
    "-XX:+UseSerialGC",
    "-Xms4g",
    "-Xmn1500m",
    "-XX:+IgnoreUnrecognizedVMOptions",  # The next one is for Linux only.
    "-XX:+UseTransparentHugePages",
    "-XX:ReservedCodeCacheSize=400m",
    "-Djdk.lang.Process.launchMechanism=vfork",
]
TINY_TABLES = {
    "spark.master": "local[4]",
    "spark.driver.memory": "4g",
    "spark.driver.extraJavaOptions": " ".join(JAVA_OPTIONS),
    # Delta would keep the state of 10,000 tables, at megabytes each, which fills the heap. The Java property of the
    # same name can only raise this limit.
    "spark.databricks.delta.delta.log.cacheSize": str(MOST_CACHED_TABLES),
    "spark.sql.ui.retainedExecutions": "20",
    "spark.default.parallelism": "1",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.lightweightPlanChangeValidation": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.delta.logStore.class": "io.delta.storage.LocalLogStore",
    "spark.databricks.delta.stats.collect": "false",
    "spark.databricks.delta.stats.skipping": "false",
    "spark.databricks.delta.writeChecksumFile.enabled": "false",
    "spark.databricks.delta.snapshotPartitions": "1",
}


def start_spark(folder: Path) -> SparkSession:
    """A Spark that keeps its tables and scratch files in `folder`."""
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.Builder()
    settings = {
        **LIKE_DATABRICKS,
        **RUNTIME,
        **PRIVATE,
        **(LARGE_TABLES if os.environ.get("SLUICE_SPARK_LARGE") == "1" else TINY_TABLES),
        "spark.driver.extraClassPath": os.pathsep.join(
            map(str, jars_of(Path(__file__).with_name("pom.xml"), "-DincludeGroupIds=io.delta"))
        ),
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.local.dir": str(folder / "scratch"),
        "spark.log.level": "OFF",
    }
    return builder.config(map={**settings}).getOrCreate()
