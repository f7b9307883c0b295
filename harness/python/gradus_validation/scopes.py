"""What the names in a Python file stand for, as far as that shows without running it."""

import ast
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (ast.Module, ast.ClassDef, ast.Lambda, *FUNCTIONS, *COMPREHENSIONS)


def bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, (ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar, *FUNCTIONS)):
        return node.name
    return None


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self.functions = [node for node in self.parents if isinstance(node, FUNCTIONS)]
        self.bindings: dict[tuple[ast.AST, str], list[ast.AST]] = {}
        shared = {(self.scope_of(node), name): isinstance(node, ast.Global) for node in self.parents
                  if isinstance(node, (ast.Global, ast.Nonlocal)) for name in node.names}
        for node in self.parents:
            if name := bound_by(node):
                scope = self.scope_of(node)
                if shared.get((scope, name), True):
                    self.bindings.setdefault((tree if (scope, name) in shared else scope, name), []).append(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scope_of(self, node: ast.AST) -> ast.AST:
        return next(above for above in self.ancestors(node) if isinstance(above, SCOPES))

    def bodies_of(self, dotted: str) -> list[ast.AST]:
        """The statements of every function that `f` or `Class.f` names. `f` also names methods and inner functions."""
        def full_name(function: ast.AST) -> str:
            path = [node.name for node in (function, *self.ancestors(function))
                    if isinstance(node, (ast.ClassDef, *FUNCTIONS))]
            return "." + ".".join(reversed(path))

        named = [function for function in self.functions if full_name(function).endswith("." + dotted)]
        exact = [function for function in named if full_name(function) == "." + dotted]
        lambdas = [value for target in self.bindings.get((self.tree, dotted), [])
                   if isinstance(value := self.value_of(target), ast.Lambda)]
        chosen = exact if exact or lambdas else named
        return [*(statement for function in chosen for statement in function.body), *(each.body for each in lambdas)]

    def value_of(self, binding: ast.AST) -> ast.AST:
        """What `name = value` assigns; for any other binding, the binding itself."""
        parent = self.parents[binding]
        return parent.value if isinstance(parent, ast.Assign) and binding in parent.targets else binding

    def resolve(self, name: ast.Name) -> list[ast.AST]:
        """The nodes that bind it. There are none for a built-in."""
        own = self.scope_of(name)
        for scope in self.ancestors(name):
            if (scope is own or not isinstance(scope, ast.ClassDef)) and (scope, name.id) in self.bindings:
                found = self.bindings[scope, name.id]
                # At the top level, `sum = sum(values)` still calls the built-in.
                is_early = scope is own is self.tree and all(self.comes_after(each, name) for each in found)
                return [] if is_early else found
        return []

    def comes_after(self, binding: ast.AST, name: ast.Name) -> bool:
        parent = self.parents[name]
        if self.scope_of(binding) is not self.tree or isinstance(parent, (ast.BinOp, ast.Compare)):
            return False
        is_called = isinstance(parent, ast.Call) and parent.func is name
        return self.value_of(binding) in (name, *self.ancestors(name)) or (
            is_called and getattr(binding, "lineno") > name.lineno)

    def origins(self, node: ast.AST) -> list[str]:
        """Dotted names such as math.sqrt or builtins.sum, for an expression that names something from outside."""
        if isinstance(node, ast.Attribute):
            return [f"{origin}.{node.attr}" for origin in self.origins(node.value)]
        if not isinstance(node, ast.Name):
            return []
        bindings = self.resolve(node)
        if not bindings:
            starred = [self.imported_by(star).removesuffix("*") for star in self.bindings.get((self.tree, "*"), [])]
            return ["builtins" if node.id == "__builtins__" else f"builtins.{node.id}",
                    *(module + node.id for module in starred)]
        return [self.imported_by(binding) for binding in bindings if isinstance(binding, ast.alias)]

    def imported_by(self, alias: ast.AST) -> str:
        assert isinstance(alias, ast.alias)
        statement = self.parents[alias]
        if isinstance(statement, ast.ImportFrom):
            return f"{statement.module or ''}.{alias.name}"
        return alias.name if alias.asname else alias.name.partition(".")[0]
