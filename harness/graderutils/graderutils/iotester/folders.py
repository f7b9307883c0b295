"""Fills the model's folder and makes the `_nomain` twins, before any test."""

import os

from graderutils.iotester import paths
from graderutils.iotester.source import TWIN_SUFFIX, without_main_calls


def write_new(path: str, data: bytes) -> None:
    """What was submitted under this name may be a link, so it is not written through."""
    if os.path.lexists(path):
        os.unlink(path)
    with open(path, "xb") as file:
        file.write(data)


def copy_model() -> None:
    """Only the contents are copied: the exercise is read-only, and the copy must not be."""
    original = os.path.join(paths.exercise_path, "model")
    for folder, _, names in os.walk(original, followlinks=True):
        copy = paths.model_path + folder.removeprefix(original)
        os.makedirs(copy, exist_ok=True)
        for name in names:
            write_new(os.path.join(copy, name), paths.read_bytes(os.path.join(folder, name)))


def make_twins(folder: str) -> None:
    for name in paths.names_in(folder):
        stem, extension = os.path.splitext(name)
        if extension == ".py" and not stem.endswith(TWIN_SUFFIX):
            try:
                data = paths.read_bytes(os.path.join(folder, name))
                write_new(os.path.join(folder, f"{stem}{TWIN_SUFFIX}.py"), without_main_calls(data))
            except OSError:
                # An oddly named submitted file or folder costs the tests that need it, and not the run.
                if folder == paths.model_path:
                    raise


def set_up() -> None:
    for folder in (paths.model_path, paths.generated_path):
        os.makedirs(folder, exist_ok=True)
    copy_model()
    make_twins(paths.model_path)
    make_twins(paths.student_path)
