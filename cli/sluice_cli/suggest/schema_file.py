"""Puts rules into dbt's schema YAML, in a new document or in the user's, which keeps its comments and its order."""

import io
import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark
from ruamel.yaml.scalarstring import DoubleQuotedScalarString
from ruamel.yaml.tokens import CommentToken
from yaml import safe_load

from sluice_cli.suggest.rules import JINJA_START, Rule

# dbt reads YAML 1.1, in which these words, and much that starts with a digit, are not text.
PLAIN = re.compile(r"(?!(y|n|yes|no|on|off|true|false|null)$)[a-z_][^\n]*", re.IGNORECASE)
HEADER = re.compile(r"\A(?:(?:---)?[ \t]*(?:#.*)?(?:\n|\Z))*")
FIRST_ITEM = re.compile(r"^\w+:[ \t]*(?:#.*)?\n(?:[ \t]*(?:#.*)?\n)*( *)(- +)", re.MULTILINE)
WHERE_A_COMMENT_IS = {CommentedMap: 2, CommentedSeq: 0}


class SchemaFile:
    def __init__(self, text: str = "") -> None:
        self.original = text
        self.header: str = HEADER.findall(text)[0]
        self.yaml = YAML()
        self.yaml.preserve_quotes, self.yaml.width = True, 100_000
        indents = FIRST_ITEM.search(text)
        offset, dash = (len(indents[1]), len(indents[2])) if indents else (2, 2)
        self.yaml.indent(mapping=max(offset, 2), sequence=offset + dash, offset=offset)
        self.document = self.yaml.load(text.removeprefix(self.header)) or CommentedMap()

    def add(self, rule: Rule, section: str = "models") -> list[str]:
        """Returns the names that the model has already, of the test or of its entries. Those are left as they are."""
        owner = _entry_named(_list_under(self.document, section), rule.model)
        if present := next((body for body in _tests_of(owner) if body.get("name") == rule.name), None):
            return _add_entries(present, rule)
        if rule.column:
            owner = _entry_named(_list_under(owner, "columns"), rule.column.name)
            if rule.column.quoted and owner["name"] == rule.column.name:
                owner.insert(1, "quote", True)
        _append(_list_under(owner, "tests" if "tests" in owner else "data_tests"), _as_test(rule))
        return []

    def __str__(self) -> str:
        self.yaml.dump(self.document, text := io.StringIO())
        return self.header.removesuffix("\n") + "\n" * bool(self.header) + text.getvalue()

    def only_grew(self) -> bool:
        """Whether dbt's parser still finds all that it found before, and every comment is still there."""
        text = str(self)
        comments = re.findall(r"(?:^|\s)(#.*\S)", self.original, re.MULTILINE)
        return _includes(safe_load(text), safe_load(self.original)) and all(comment in text for comment in comments)


def _includes(after: Any, before: Any) -> bool:
    if isinstance(before, dict) and isinstance(after, dict):
        return all(key in after and _includes(after[key], value) for key, value in before.items())
    if isinstance(before, list) and isinstance(after, list):
        return len(after) >= len(before) and all(map(_includes, after, before))
    return before is None or before == after


def _add_entries(test: CommentedMap, rule: Rule) -> list[str]:
    """An `expect_all` gains the entries that it lacks."""
    present, wanted = (test.get("arguments") or {}).get("rules"), rule.arguments.get("rules")
    if not present or not wanted:
        return [rule.name]
    kept = [name for name in wanted if name in present]
    following = _take_following_comment(present)
    present.update(_as_node({name: condition for name, condition in wanted.items() if name not in kept}))
    _put_following_comment(present, following)
    return kept


def as_yaml(rules: Iterable[Rule], section: str = "models") -> str:
    file = SchemaFile()
    for rule in rules:
        file.add(rule, section)
    return str(file)


def _as_test(rule: Rule) -> CommentedMap:
    config = {**rule.config, **({"meta": {"on_violation": rule.action}} if rule.action else {})}
    given = {"name": rule.name, "arguments": rule.arguments, "config": config}
    body = _as_node({key: value for key, value in given.items() if value})
    if rule.comment:
        body.yaml_add_eol_comment("# " + " ".join(rule.comment.split()), "name", column=0)
    return CommentedMap({rule.test: body})


def _as_node(value: Any) -> Any:
    if isinstance(value, dict):
        return CommentedMap({_as_node(key): _as_node(item) for key, item in value.items()})
    if isinstance(value, list):
        items = CommentedSeq(map(_as_node, value))
        items.fa.set_flow_style()
        return items
    if isinstance(value, str) and not (PLAIN.fullmatch(value) and value.isprintable()):
        return DoubleQuotedScalarString(value)
    return value


def _tests_of(model: CommentedMap) -> Iterator[CommentedMap]:
    """dbt takes a test's name beside its kind, or under it."""
    for owner in [model, *(model.get("columns") or [])]:
        for test in owner.get("tests") or owner.get("data_tests") or []:
            bodies = [test, *test.values()] if isinstance(test, CommentedMap) else []
            yield from (body for body in bodies if isinstance(body, CommentedMap))


def _list_under(parent: CommentedMap, key: str) -> Any:
    parent.fa.set_block_style()
    if not parent.get(key):
        following = _take_following_comment(parent)
        parent[key] = CommentedSeq()
        parent[key].following = following
    return _unshared(parent, key)


def _entry_named(entries: CommentedSeq, name: str) -> Any:
    for at, entry in enumerate(entries):
        if str(entry["name"]).strip('"`').lower() == name.lower():
            return _unshared(entries, at)
    _append(entries, _as_node({"name": JINJA_START.sub("{{ '{' }}", name)}))
    return _unshared(entries, -1)


def _unshared(parent: Any, key: str | int) -> Any:
    """What an anchor or a merge key shares is copied, so that a rule is added in one place only."""
    merged = isinstance(parent, CommentedMap) and key not in dict(parent.non_merged_items())
    if parent[key].anchor.value or merged:
        parent[key] = deepcopy(parent[key])
        parent[key].yaml_set_anchor(None)
    parent[key].fa.set_block_style()
    return parent[key]


def _append(items: CommentedSeq, item: CommentedMap) -> None:
    following = _take_following_comment(items) if items else getattr(items, "following", "")
    items.append(item)
    _put_following_comment(item, following)


def _put_following_comment(node: CommentedMap, following: str) -> None:
    if following:
        container, key = _last_place(node)
        comments, at = container.ca.items.setdefault(key, [None] * 4), WHERE_A_COMMENT_IS[type(container)]
        own = comments[at] or CommentToken("\n", CommentMark(0))
        own.value += following
        comments[at] = own


def _take_following_comment(node: Any) -> str:
    """The blank lines and comments after a node hang on its last value, but are about what follows."""
    if not node:
        return ""
    container, key = _last_place(node)
    token = container.ca.items.get(key, [None] * 4)[WHERE_A_COMMENT_IS[type(container)]]
    if not token or not token.value.lstrip(" ").startswith(("#", "\n")):
        return ""
    own, _, following = token.value.partition("\n")
    token.value = own + "\n"
    return str(following)


def _last_place(node: Any) -> tuple[Any, Any]:
    key = list(node)[-1] if isinstance(node, CommentedMap) else len(node) - 1
    nested = isinstance(node[key], CommentedMap | CommentedSeq) and node[key] and not node[key].fa.flow_style()
    return _last_place(node[key]) if nested else (node, key)
