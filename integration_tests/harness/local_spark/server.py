"""Answers each client on a thread and in a Spark session of its own."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener, answer_challenge, deliver_challenge
from threading import Thread
from typing import Any

from py4j.protocol import Py4JJavaError  # type: ignore[import-untyped]
from pyspark.errors.exceptions.captured import CapturedException
from pyspark.sql import SparkSession
from pyspark.sql.types import ArrayType, BinaryType, DataType, MapType, StructType, TimestampType

from harness.local_spark import differences
from harness.local_spark.client import Result, SparkError


def _plain(value: Any, kind: DataType) -> Any:
    """A value without PySpark's classes. As from Databricks, a timestamp is in UTC and a struct is a dict."""
    match kind:
        case _ if value is None:
            return None
        case TimestampType():
            return value.replace(tzinfo=UTC)
        case BinaryType():
            return bytes(value)
        case ArrayType():
            return [_plain(item, kind.elementType) for item in value]
        case MapType():
            return [(_plain(key, kind.keyType), _plain(item, kind.valueType)) for key, item in value.items()]
        case StructType():
            return {field.name: _plain(item, field.dataType) for field, item in zip(kind, value, strict=True)}
    return value


def _sql(spark: SparkSession, statement: str) -> Result:
    frame = differences.execute(spark, statement)
    fields = frame.schema.fields
    rows = [
        tuple(_plain(value, field.dataType) for value, field in zip(row, fields, strict=True))
        for row in (frame.collect() if fields else [])
    ]
    return Result([(field.name, field.dataType.simpleString()) for field in fields], rows)


def _relations(spark: SparkSession, schema: str) -> dict[str, str]:
    """`TABLE` or `VIEW` by name, from the metastore alone. A schema that does not exist has none."""
    catalog = spark._jsparkSession.sharedState().externalCatalog()
    if not catalog.databaseExists(schema):
        return {}
    tables, views = (names.mkString("/") for names in (catalog.listTables(schema), catalog.listViews(schema, "*")))
    return {name: "VIEW" if name in views.split("/") else "TABLE" for name in tables.split("/") if name}


def _gateway(spark: SparkSession) -> tuple[int, str]:
    """The port and secret with which another PySpark process can use this JVM."""
    gateway: Any = spark.sparkContext._gateway
    return gateway.gateway_parameters.port, gateway.gateway_parameters.auth_token


def _cached_tables(spark: SparkSession) -> int:
    """The number of tables whose state Delta keeps in memory."""
    jvm: Any = spark._jvm
    return int(getattr(jvm.org.apache.spark.sql.delta, "DeltaLog$").__getattr__("MODULE$").cacheSize())


REQUESTS: dict[str, Callable[..., Any]] = {
    "sql": _sql,
    "relations": _relations,
    "gateway": _gateway,
    "cached_tables": _cached_tables,
}


def _message(error: Exception) -> str:
    """Spark's whole message, without the JVM's stack. A failed write only says why in its causes."""
    if isinstance(error, Py4JJavaError):
        thrown = error.java_exception
    elif isinstance(error, CapturedException) and error._origin is not None:
        thrown = error._origin
    else:
        return str(error)
    messages: list[str] = []
    while thrown is not None:
        message = str(thrown.getMessage() or thrown.toString())
        if not any(message in earlier for earlier in messages):
            messages.append(message)
        thrown = thrown.getCause()
    return "\nCaused by: ".join(messages)


def _converse(channel: Connection, key: bytes, root: SparkSession) -> None:
    """A client may go away at any point. The key is checked here, where a slow client holds up no other."""
    with channel, suppress(EOFError, OSError, AuthenticationError):
        deliver_challenge(channel, key)
        answer_challenge(channel, key)
        spark = root.newSession()
        while True:
            request, arguments = channel.recv()
            try:
                answer = REQUESTS[request](spark, *arguments)
            except Exception as error:
                answer = SparkError(_message(error))
            channel.send(answer)


def accept_forever(listener: Listener, key: bytes, spark: SparkSession) -> None:
    while True:
        Thread(target=_converse, args=(listener.accept(), key, spark), daemon=True).start()
