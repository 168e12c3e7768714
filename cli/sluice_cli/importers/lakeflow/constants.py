"""Works out the texts and dictionaries that Python source spells out, and runs none of it."""

import ast
from collections.abc import ItemsView, KeysView, ValuesView
from contextlib import suppress
from typing import Any

MOST_CHARACTERS = 1_000_000
READING_METHODS = ("items", "keys", "values", "get", "copy", "format", "join")


class NotConstant(Exception):
    """The value is known only when the pipeline runs."""


class Constants:
    """The names whose values are certain, after the statements that it has followed."""

    def __init__(self, known: dict[str, Any], functions: set[str]) -> None:
        """`functions` are the file's own, which may change what they are given."""
        self.known, self.functions = dict(known), functions

    def value(self, node: ast.expr) -> Any:
        try:
            value = self._value(node)
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            raise NotConstant(ast.unparse(node)) from None
        if isinstance(value, str | list) and len(value) > MOST_CHARACTERS:
            raise NotConstant(ast.unparse(node))
        return value

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.known[name]
            case ast.List(items) | ast.Tuple(items):
                values = [self.value(item) for item in items]
                return values if isinstance(node, ast.List) else tuple(values)
            case ast.Dict(keys, items):
                merged: dict[Any, Any] = {}
                for key, item in zip(keys, items, strict=True):
                    merged |= {self.value(key): self.value(item)} if key else self.value(item)
                return merged
            case ast.JoinedStr(parts):
                return "".join(str(self.value(part)) for part in parts)
            case ast.FormattedValue(inner, -1, None):
                return self.value(inner)
            case ast.BinOp(left, ast.Add(), right):
                return self.value(left) + self.value(right)
            case ast.BinOp(left, ast.BitOr(), right):
                return self.value(left) | self.value(right)
            case ast.Subscript(container, key):
                return self.value(container)[self.value(key)]
            case ast.Call(ast.Name("dict"), given, keywords):
                return dict(*map(self.value, given), **self._keywords(keywords))
            case ast.Call(ast.Attribute(owner, method), given, keywords) if method in READING_METHODS:
                result = getattr(self.value(owner), method)(*map(self.value, given), **self._keywords(keywords))
                return list(result) if isinstance(result, ItemsView | KeysView | ValuesView) else result
        raise NotConstant(ast.unparse(node))

    def _keywords(self, keywords: list[ast.keyword]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for keyword in keywords:
            found |= {keyword.arg: self.value(keyword.value)} if keyword.arg else self.value(keyword.value)
        return found

    def follow(self, statement: ast.stmt) -> None:
        """Takes in a plain assignment or update. After any other statement, what it may have changed is unknown."""
        with suppress(NotConstant, LookupError, TypeError, ValueError, AttributeError):
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    self.known[name] = self.value(value)
                    return
                case ast.Assign([ast.Subscript(container, key)], value):
                    self.value(container)[self.value(key)] = self.value(value)
                    return
                case ast.Expr(ast.Call(ast.Attribute(container, "update"), given, keywords)):
                    self.value(container).update(*map(self.value, given), **self._keywords(keywords))
                    return
        self.forget_changes_in(statement)

    def forget_changes_in(self, statement: ast.AST) -> None:
        for node in ast.walk(statement):
            match node:
                case ast.arg(name) | ast.Name(name, ast.Store() | ast.Del()):
                    self.known.pop(name, None)
                case ast.alias(imported, renamed):
                    self.known.pop(renamed or imported, None)
                case ast.Subscript(owner, _, ast.Store() | ast.Del()) | ast.AugAssign(owner):
                    self._forget_root_of(owner)
                case ast.Call(ast.Attribute(owner, method)) if method not in READING_METHODS:
                    self._forget_root_of(owner)
                case ast.Call(ast.Name(function), given) if function in self.functions:
                    for argument in given:
                        self._forget_root_of(argument)

    def _forget_root_of(self, owner: ast.expr) -> None:
        while isinstance(owner, ast.Subscript):
            owner = owner.value
        if isinstance(owner, ast.Name) and isinstance(self.known.get(owner.id), dict | list):
            changed = self.known[owner.id]
            self.known = {name: value for name, value in self.known.items() if value is not changed}
