"""The interpreter's state when an IOTester was built, and the way back to it."""

import builtins
import random
import sys
from typing import Any

from graderutils.iotester import modules

BUILTINS = vars(builtins)


class Hook:
    """Stands in for the builtin `name` during a run. A Baseline neither records nor removes one."""

    name: str
    replaced: Any
    real: Any

    def install(self) -> None:
        self.replaced = BUILTINS[self.name]
        self.real = unhooked(self.replaced)
        BUILTINS[self.name] = self

    def remove(self) -> None:
        BUILTINS[self.name] = self.replaced


def unhooked(value: object) -> object:
    return value.real if isinstance(value, Hook) else value


class Baseline:
    def __init__(self) -> None:
        self.path = list(sys.path)
        self.random_state = random.getstate()
        self.builtins = {name: unhooked(value) for name, value in BUILTINS.items()}
        self.module_names = set(sys.modules)

    def restore_builtins(self) -> None:
        """Uses no builtin until they are back: any may have been replaced."""
        found = BUILTINS.copy()
        BUILTINS.update(self.builtins)
        for name, value in found.items():
            if isinstance(value, Hook):
                BUILTINS[name] = value
            elif name not in self.builtins:
                del BUILTINS[name]

    def restore(self) -> None:
        self.restore_builtins()
        sys.path[:] = self.path
        random.setstate(self.random_state)
        modules.forget_all_but(self.module_names)
        decimal = sys.modules.get("decimal")
        if decimal and "decimal" not in self.module_names:
            decimal.setcontext(decimal.Context())  # libraries stay imported, and this one has a setting
