"""The way from the tests to the student's side, which sealed mode has in another process."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any

from graderutils.iotester import paths
from graderutils.iotester.console import Console
from graderutils.iotester.settings import Lists, lists_for, permits
from graderutils.iotester.side import Side

CONFIGS = ("test_config.yaml", "config.yaml")
NEVER_PROXIES = (bool, bytes, dict, float, int, list, set, str, tuple, type(None))

# Sealed mode sets this. It returns a proxy of `side_here(student_path)` in the student's present process.
far_side: Callable[[], Side] | None = None


@cache
def side_here(folder: str) -> Side:
    return Side(folder)


def note_created(names: tuple[str, ...]) -> None:
    """The student's process calls this, so only names within its folder are taken."""
    plain = {str.__str__(name) for name in names}
    side_here(paths.student_path).created.add({name for name in plain if name.strip(".") and not {*name} & {*"/\0"}})


def meet(far: Side) -> Side:
    far.share_created_files(tuple(side_here(paths.student_path).created.names), note_created)
    return far


def student() -> Side:
    return far_side() if far_side else side_here(paths.student_path)


def sides(folder: str) -> list[Side]:
    """A teacher's `prog` and test bodies run here even when the submission does not, so both need the conditions."""
    return [side_here(folder), far_side()] if far_side and folder == paths.student_path else [side_here(folder)]


def is_secret(path: str) -> bool:
    return (path.endswith((".py", ".pyc")) or os.path.basename(path) in CONFIGS
            or paths.is_beneath(path, os.path.join(paths.exercise_path, "model")))


def fetch(opens: Lists, path: str) -> bytes | None:
    """Gives the student's process a data file of the teacher's. That process may ask for anything, so the lists are
    applied here too; a refused file is empty."""
    path = os.path.realpath(path)
    if not paths.is_beneath(path, paths.exercise_path, paths.generated_path) or not os.path.isfile(path):
        return None
    name = os.path.basename(path)
    is_given = name in opens[0] or (permits(opens, name) and not is_secret(path))
    return paths.read_bytes(path) if is_given or paths.is_beneath(path, paths.generated_path) else b""


def end_run(folder: str, index: int) -> None:
    """Looks the side up again, since a timeout may have replaced the student's process."""
    sides(folder)[index].end()


@contextmanager
def conditions(folder: str, settings: dict[str, Any], console: Console, seed: int | None) -> Iterator[Side]:
    """Yields the side that loads the folder's modules."""
    imports, opens = lists_for(settings, "import"), lists_for(settings, "open")
    with ExitStack() as undo:
        for index, side in enumerate(sides(folder)):
            side.begin(seed, imports, opens, console.write, console.read, console.ask,
                       partial(fetch, opens) if index else None)
            undo.callback(end_run, folder, index)
        yield side


def class_repr(value: object) -> str:
    """Of one of the student's values."""
    if far_side is None or type(value) in NEVER_PROXIES:
        return repr(type(value))
    return student().class_repr(value)
