"""Forbidden calls, imports and recursion: the checks that need to know what a name stands for."""

import ast
from collections.abc import Iterator
from itertools import islice

from .report import Task
from .scopes import FUNCTIONS, Scopes

Matches = Iterator[tuple[int, str]]


def names_a_type(scopes: Scopes, node: ast.AST) -> bool:
    """As `list` does in an annotation or in isinstance(x, list), where nothing calls it."""
    for child in (node, *scopes.ancestors(node)):
        parent = scopes.parents.get(child)
        if child is getattr(parent, "annotation", None) or child is getattr(parent, "returns", None):
            return True
        if isinstance(parent, ast.Call):
            return child in parent.args[1:] and "builtins.isinstance" in scopes.origins(parent.func)
        if isinstance(parent, ast.Compare):
            return True
    return False


def match_calls(calls: dict[str, str], scopes: Scopes, node: ast.AST) -> Matches:
    if not isinstance(node, (ast.Name, ast.Attribute)) or not isinstance(node.ctx, ast.Load):
        return
    parent = scopes.parents[node]
    is_called = isinstance(parent, ast.Call) and parent.func is node
    origins = scopes.origins(node)
    if not is_called and (isinstance(parent, ast.Attribute) or names_a_type(scopes, node)):
        return
    if not origins and is_called and isinstance(node, ast.Attribute) and not any(
            each.name == node.attr and isinstance(scopes.parents[each], ast.ClassDef) for each in scopes.functions):
        origins = [node.attr]
    for name, message in calls.items():
        if any(f".{origin}".endswith(f".{name}") for origin in origins):
            yield node.end_lineno or node.lineno, message


def imported_names(scopes: Scopes, node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" if node.module else alias.name for alias in node.names]
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant) and (
            {"builtins.__import__", "importlib.import_module"} & set(scopes.origins(node.func))):
        return [str(node.args[0].value)]
    return []


def match_imports(task: Task, scopes: Scopes, node: ast.AST) -> Matches:
    for name in imported_names(scopes, node):
        line = getattr(node, "lineno")
        for module, message in task.get("imports", {}).items():
            if f"{name}.".startswith(f"{module}."):
                yield line, message
        allowed = task.get("allowed_imports")
        if allowed is not None and not any(f"{name}.".startswith(f"{each}.") for each in [*allowed, "__future__"]):
            yield line, f"importing {name} is not allowed"


def callees(scopes: Scopes, node: ast.AST) -> list[ast.AST]:
    """The file's own functions that an expression stands for, if it is called or handed to map."""
    call = scopes.parents.get(node)
    if not isinstance(call, ast.Call) or not (call.func is node or "builtins.map" in scopes.origins(call.func)):
        return []
    bindings = scopes.resolve(node) if isinstance(node, ast.Name) else []
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        owners = scopes.resolve(node.value)
        if node.value.id in ("self", "cls"):
            owners = [*islice((above for above in scopes.ancestors(node) if isinstance(above, ast.ClassDef)), 1)]
        bindings = [each for owner in owners if isinstance(owner, ast.ClassDef)
                    for each in scopes.bindings.get((owner, node.attr), [])]
    return [value for each in bindings if isinstance(value := scopes.value_of(each), (ast.Lambda, *FUNCTIONS))]


def recursive_calls(scopes: Scopes) -> set[ast.AST]:
    """Those from which a chain of calls leads back to the function that makes them."""
    calls = [(node, caller, callee) for node in scopes.parents for callee in callees(scopes, node)
             for caller in [above for above in scopes.ancestors(node)
                            if isinstance(above, FUNCTIONS) or above is callee][:1]]
    graph: dict[ast.AST, set[ast.AST]] = {}
    for _, caller, callee in calls:
        graph.setdefault(caller, set()).add(callee)

    def reach(start: ast.AST) -> set[ast.AST]:
        seen, pending = {start}, [start]
        while pending:
            fresh = graph.get(pending.pop(), set()) - seen
            seen |= fresh
            pending += fresh
        return seen

    reached = {function: reach(function) for function in graph}
    return {node for node, caller, callee in calls if caller in reached.get(callee, ())}


def match_uses(task: Task, scopes: Scopes, roots: list[ast.AST]) -> Matches:
    recursive = recursive_calls(scopes) if "recursion" in task else set()
    for node in (node for root in roots for node in ast.walk(root)):
        if "calls" in task:
            yield from match_calls(task["calls"], scopes, node)
        yield from match_imports(task, scopes, node)
        if node in recursive:
            yield getattr(node, "lineno"), task["recursion"]
