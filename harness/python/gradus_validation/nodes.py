"""Checks on a Python file's syntax tree."""

import ast
import re
import sys
import warnings
from collections import deque
from collections.abc import Iterable, Iterator

from .report import Finding, Task, finding_at

# What the parser called a Constant before Python 3.8.
OLD_NAMES = {int: "Num", float: "Num", complex: "Num", str: "Str", bytes: "Bytes", bool: "NameConstant",
             type(None): "NameConstant", type(...): "Ellipsis"}
STRING_OR_EMPTY_LISTS = r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?<=\()(?:\w+=\[\](?:, )?)+|, \w+=\[\]"""


def names_of(node: ast.AST) -> list[str]:
    old = [OLD_NAMES[type(node.value)]] if isinstance(node, ast.Constant) else []
    return [type(node).__name__, *old]


def dumps_of(node: ast.AST) -> set[str]:
    """Python 3.13 leaves empty lists out, and a config may have been written for either side of that."""
    if sys.version_info >= (3, 13):
        return {ast.dump(node), ast.dump(node, show_empty=True)}
    dump = ast.dump(node)
    return {dump, re.sub(STRING_OR_EMPTY_LISTS, r"\1", dump) if "=[]" in dump else dump}


def messages_for(task: Task, node: ast.AST) -> list[str]:
    """One for each entry that the node matches."""
    names, exact, patterns = (task.get(key, {}) for key in ("names", "dumps", "dump_patterns"))
    dumps = dumps_of(node) if exact or patterns else set()
    return ([names[name] for name in names_of(node) if name in names]
            + [message for dump, message in exact.items() if dump in dumps]
            + [message for pattern, message in patterns.items() if any(re.search(pattern, dump) for dump in dumps)])


def walk(roots: Iterable[ast.AST], inherits_lines: bool) -> Iterator[tuple[ast.AST, int]]:
    """In the order of ast.walk, with each node's line."""
    queue = deque((root, -1) for root in roots)
    while queue:
        node, above = queue.popleft()
        line = getattr(node, "lineno", above if inherits_lines else -1)
        queue.extend((child, line) for child in ast.iter_child_nodes(node))
        yield node, line


def match_nodes(task: Task, roots: Iterable[ast.AST]) -> Iterator[tuple[int, str]]:
    for node, line in walk(roots, task.get("inherits_lines", False)):
        messages = messages_for(task, node)
        refusal = f"{type(node).__name__} is not allowed"
        if task["kind"] == "forbid_nodes":
            yield from ((line, message or refusal) for message in messages)
        elif not messages:
            yield line, refusal


def match_all(task: Task, tree: ast.Module) -> list[tuple[int, str]]:
    if not task.keys() & {"functions", "calls", "imports", "allowed_imports", "recursion"}:
        return list(match_nodes(task, [tree]))
    from .scopes import Scopes
    from .uses import match_uses
    scopes = Scopes(tree)
    found = []
    roots: list[ast.AST] = [] if "functions" in task else [tree]
    for name in task.get("functions", []):
        bodies = scopes.bodies_of(name)
        roots += bodies
        if not bodies:
            found.append((0, f"there is no function named {name}"))
    return [*found, *match_nodes(task, roots), *match_uses(task, scopes, roots)]


def check_source(task: Task, file: str, source: str) -> list[Finding]:
    lines = source.split("\n")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source, file)
    except SyntaxError as error:
        return [finding_at(lines, error.lineno or 0, f"{type(error).__name__}: {error.msg}")]
    found = [] if task["kind"] == "syntax" else match_all(task, tree)
    if task.get("inherits_lines"):
        found = sorted(set(found))
    return [finding_at(lines, line, message) for line, message in found]
