"""Finds the expectations in Python source, through its syntax tree."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy

from sluice_cli.importers.lakeflow.cells import Cell
from sluice_cli.importers.lakeflow.constants import Constants, NotConstant
from sluice_cli.importers.lakeflow.expectations import Expectation, Unreadable
from sluice_cli.importers.lakeflow.sql_source import read_sql
from sluice_cli.suggest.rules import Left

MODULES = ("dlt", "pyspark.pipelines")
EXPECT = re.compile(r"expect(?P<all>_all)?(_or_(?P<action>drop|fail))?")
DATASETS = ("table", "view", "materialized_view", "temporary_view", "create_table", "create_view")
STREAMING_TABLES = ("create_streaming_table", "create_streaming_live_table", "create_target_table")

Found = Iterator[Expectation | Left]
Function = ast.FunctionDef | ast.AsyncFunctionDef


class PythonReader:
    """Reads the cells of one file in order, since a later one may use the imports and constants of an earlier one."""

    def __init__(self) -> None:
        # A notebook may get its import from another, which it runs.
        self.imported = {"dlt": "dlt", "dp": "pyspark.pipelines"}
        self.everything_from = ""
        self.constants = Constants({}, set())

    def read(self, cell: Cell) -> list[Expectation | Left]:
        tree = _parse(cell, cell.text.split("\n"))
        self._note_names(tree)
        self.cell, self.statements, self.seen = cell, tree.body, set[ast.AST]()
        found = list(self._block(tree.body, self.constants))
        return found + list(self._strays(tree))

    def _note_names(self, tree: ast.AST) -> None:
        for node in ast.walk(tree):
            match node:
                case ast.Import(aliases):
                    self.imported |= {alias.asname: alias.name for alias in aliases if alias.asname}
                case ast.ImportFrom(module, [ast.alias("*")]):
                    self.everything_from = f"{module}." if module in MODULES else self.everything_from
                case ast.ImportFrom(module, aliases):
                    self.imported |= {alias.asname or alias.name: f"{module}.{alias.name}" for alias in aliases}
                case ast.Assign([ast.Name(name)], ast.Name() | ast.Attribute() as value):
                    meant = self._qualified(value)
                    self.imported |= {name: meant} if meant.startswith(MODULES) and not self.everything_from else {}
                case ast.FunctionDef(name):
                    self.constants.functions.add(name)

    def _qualified(self, node: ast.expr) -> str:
        first, dot, rest = ast.unparse(node).partition(".")
        return self.imported.get(first, first if dot else self.everything_from + first) + dot + rest

    def _called(self, node: ast.expr) -> str:
        """The name of Lakeflow's function that a decorator or a call uses, or nothing."""
        module, _, function = self._qualified(node.func if isinstance(node, ast.Call) else node).rpartition(".")
        return function if module in MODULES else ""

    def _block(self, statements: list[ast.stmt], constants: Constants) -> Found:
        for statement in statements:
            if isinstance(statement, Function):
                yield from self._decorated(statement, constants)
            elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
                yield from self._streaming_table(statement.value, constants)
            if bodies := _bodies_of(statement):
                yield from self._nested(statement, bodies, constants)
            else:
                constants.follow(statement)

    def _nested(self, statement: ast.stmt, bodies: list[list[ast.stmt]], constants: Constants) -> Found:
        """A body may run any number of times. A function's own names hide outer ones only inside it."""
        inner = Constants(constants.known, constants.functions)
        inner.forget_changes_in(statement)
        for body in bodies:
            inside = deepcopy(inner)
            for later in self.statements if isinstance(statement, Function) else []:  # It runs after those too.
                if later.lineno > statement.lineno and not isinstance(later, Function):
                    inside.forget_changes_in(later)
            yield from self._block(body, inside)
        own = _local_names(statement) if isinstance(statement, Function) else set()
        constants.known = inner.known | {name: value for name, value in constants.known.items() if name in own}

    def _decorated(self, function: Function, constants: Constants) -> Found:
        dataset = next((node for node in function.decorator_list if self._called(node) in DATASETS), None)
        if not dataset:
            return
        named = _arguments(dataset, "name")[:1] if isinstance(dataset, ast.Call) else []
        table = named[0] if named else ast.Constant(function.name)
        if not named and isinstance(dataset, ast.Call) and any(keyword.arg is None for keyword in dataset.keywords):
            table = dataset  # The name may be among the arguments after **.
        for call in function.decorator_list:
            if isinstance(call, ast.Call) and (kind := EXPECT.fullmatch(self._called(call))):
                self.seen.add(call)
                given = _arguments(call, "name", "description", "inv", "constraint", "expectations")
                one = ast.Dict([given[0]], [given[1]]) if len(given) == 2 and not kind["all"] else call
                rules = given[0] if kind["all"] and given else one
                yield from self._expectations(call, table, rules, kind["action"], constants)

    def _streaming_table(self, call: ast.Call, constants: Constants) -> Found:
        if self._called(call) not in STREAMING_TABLES:
            return
        table = next(iter(_arguments(call, "name")), call)
        for keyword in call.keywords:
            if kind := EXPECT.fullmatch(keyword.arg or ""):
                self.seen.add(keyword)
                yield from self._expectations(keyword, table, keyword.value, kind["action"], constants)

    def _expectations(
        self, node: ast.expr | ast.keyword, table: ast.expr, rules: ast.expr, action: str | None, constants: Constants
    ) -> Found:
        place = self.cell.place(node.lineno)
        try:
            name, conditions = constants.value(table), constants.value(rules)
        except NotConstant as error:
            yield Left(place, f"`{error}` is known only when the pipeline runs.")
            return
        if not isinstance(conditions, dict) or not isinstance(name, str):
            yield Left(place, "this is not a table's name and a dictionary of conditions.")
            return
        for rule, condition in conditions.items():
            if isinstance(condition, str):
                yield Expectation(place, name.replace("`", ""), str(rule), condition, action or "warn")
            else:
                yield Left(place, f"the condition of {rule} is not text.")

    def _strays(self, tree: ast.AST) -> Found:
        """Whatever looks like an expectation and was not read as one."""
        for node in ast.walk(tree):
            if node in self.seen:
                continue
            match node:
                case ast.Call(function) if EXPECT.fullmatch(self._called(node) or ast.unparse(function).split(".")[-1]):
                    yield Left(self.cell.place(node.lineno), "this does not decorate a table or a view of Lakeflow's.")
                case ast.Call(_, _, keywords) if self._called(node) in STREAMING_TABLES:
                    if any(keyword.arg is None for keyword in keywords):
                        yield Left(self.cell.place(node.lineno), "the arguments after ** may have expectations.")
                case ast.keyword(str(name)) if name.startswith("expect_all"):
                    yield Left(self.cell.place(node.lineno), f"{name} is not an argument of a streaming table here.")
                case ast.Constant(str(text)) if re.search(r"(?is)\bconstraint\b.*\bexpect\s*\(", text):
                    yield from self._in_text(node, text)

    def _in_text(self, node: ast.Constant, text: str) -> Found:
        try:
            yield from read_sql(Cell(self.cell.origin, "sql", text, self.cell.first_line + node.lineno - 1))
        except Unreadable as error:
            yield Left(error.place, error.why)


def _parse(cell: Cell, lines: list[str]) -> ast.Module:
    """A notebook's own commands, such as `%pip` or `!ls`, are left out where Python trips over them."""
    try:
        return ast.parse("\n".join(lines))
    except SyntaxError as error:
        line = min(error.lineno or 1, len(lines))
        if not lines[line - 1].lstrip().startswith(("%", "!")):
            raise Unreadable(cell.place(line), f"this is not valid Python: {error.msg}.") from None
        return _parse(cell, [*lines[: line - 1], "", *lines[line:]])


def _arguments(call: ast.Call, *names: str) -> list[ast.expr]:
    """The positional arguments, and then those of these names, in this order."""
    return call.args + [keyword.value for name in names for keyword in call.keywords if keyword.arg == name]


def _bodies_of(statement: ast.stmt) -> list[list[ast.stmt]]:
    parts = [statement, *getattr(statement, "handlers", []), *getattr(statement, "cases", [])]
    return [body for part in parts for name in ("body", "orelse", "finalbody") if (body := getattr(part, name, None))]


def _local_names(function: Function) -> set[str]:
    nodes = list(ast.walk(function))
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    shared = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    return (stored | {node.arg for node in nodes if isinstance(node, ast.arg)}) - shared
