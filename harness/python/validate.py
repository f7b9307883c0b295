"""Runs the validation task in GRADUS_TASK as a step of its own."""

import importlib
import json
import os
import sys
import traceback  # noqa: F401  # now, before a submitted file could stand in for it

import gradus_validation


def load(name: str) -> object:
    sys.path[0] = os.getcwd()
    return importlib.import_module(name)


def main() -> None:
    with open(os.environ.pop("GRADUS_CHANNEL"), "w") as channel:
        def send(record: object) -> None:
            print(json.dumps(record), file=channel, flush=True)

        send({"event": "open"})
        send(gradus_validation.observe(json.loads(os.environ.pop("GRADUS_TASK")), load))
    os._exit(0)  # without waiting for threads that the import started


if __name__ == "__main__":
    main()
