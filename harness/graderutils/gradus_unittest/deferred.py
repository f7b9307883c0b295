"""Imports unittest without the modules that it needs only for its command line, or to describe a difference."""

import os
import sys
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

NAMES = ("argparse", "difflib", "pprint")


class StandIn(ModuleType):
    """Only unittest holds one. Whoever else imports the module gets the real thing."""

    def __getattr__(self, attribute: str) -> object:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), attribute)


def import_unittest() -> None:
    stand_ins = {name: StandIn(name) for name in NAMES if name not in sys.modules}
    sys.modules.update(stand_ins)
    import_module("unittest")
    for name, stand_in in stand_ins.items():
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]


def import_rest() -> None:
    for name in (*NAMES, "inspect", "typing"):
        import_module(name)


def could_be_hidden(folders: Iterable[str]) -> bool:
    """Whether a file has the name of a standard module, and so could be taken for one that is imported late."""
    return any(entry.partition(".")[0] in sys.stdlib_module_names
               for folder in folders if os.path.isdir(folder) for entry in os.listdir(folder))
