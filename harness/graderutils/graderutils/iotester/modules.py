"""Which side's file a module name means, and forgetting modules so that they load afresh."""

import sys
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from os.path import realpath
from types import ModuleType

from graderutils.iotester import paths
from graderutils.iotester.paths import model_path, student_path


def names_in(*folders: str) -> set[str]:
    return {name.removesuffix(".py") for folder in folders for name in paths.names_in(folder)}


def comes_from(module: object, folders: Sequence[str]) -> bool:
    if type(module) is not ModuleType:
        return True  # it stands for a module of the student's process
    places = [vars(module).get("__file__"), *vars(module).get("__path__", ())]
    return any(isinstance(place, str) and paths.is_beneath(realpath(place), *folders) for place in places)


def loaded_from(*folders: str) -> dict[str, ModuleType]:
    names = names_in(*folders)
    return {name: module for name, module in list(sys.modules.items())
            if name.partition(".")[0] in names and comes_from(module, folders)}


def holds_tests(module: ModuleType) -> bool:
    unittest = sys.modules.get("unittest")
    return unittest is not None and type(module) is ModuleType and any(
        type(value) is type and issubclass(value, unittest.TestCase) for value in vars(module).values())


def forget_all_but(names: Set[str]) -> None:
    """Libraries stay: many cannot be loaded twice. So do test modules, where unittest looks for fixtures."""
    for name, module in loaded_from(student_path, model_path, paths.exercise_path, paths.generated_path).items():
        if name not in names and not (holds_tests(module) and comes_from(module, [paths.exercise_path])):
            del sys.modules[name]


class ModelFinder:
    """While the innermost side is the model, its files come first and the submission's last."""

    def __init__(self) -> None:
        self.sides: list[str] = []

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if path is not None or self.sides[-1:] != [model_path] or name not in names_in(model_path, student_path):
            return None
        others = [entry for entry in sys.path if entry and realpath(entry) != student_path]
        return PathFinder.find_spec(name, [model_path, *others])


finder = ModelFinder()


@contextmanager
def afresh_from(folder: str) -> Iterator[None]:
    """Sets both sides' modules aside for the block, and forgets those that it imports."""
    aside = loaded_from(student_path, model_path)
    for name in aside:
        del sys.modules[name]
    names = set(sys.modules)
    finder.sides.append(folder)
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        finder.sides.pop()
        if finder in sys.meta_path:
            sys.meta_path.remove(finder)
        forget_all_but(names)
        sys.modules.update(aside)
