"""The four folders that an IOTester exercise knows."""

import os

exercise_path = os.path.realpath(os.environ.get("EXERCISE_PATH", "/exercise"))
student_path = os.path.realpath(os.environ.get("PWD") or os.getcwd())
model_path = os.path.realpath(os.environ.get("MODEL_PATH", "/model"))
generated_path = os.path.realpath(os.environ.get("GENERATED_PATH", "/generated"))


def is_beneath(path: object, *folders: str) -> bool:
    return isinstance(path, str) and path.startswith(tuple(folder + "/" for folder in folders))


def names_in(folder: str) -> set[str]:
    try:
        return set(os.listdir(folder))
    except OSError:
        return set()


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
