"""On the tests' side, importing a submitted module gives a proxy of it."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from gradus_unittest.imports import Owners, is_beneath, place_of

from .proxies import Mirror, Request


class RemoteLoader:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._is_new = False

    def create_module(self, spec: ModuleSpec) -> Any:
        self._is_new = True
        return self._request("import", spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if not self._is_new:
            self._request("reload", module)
        self._is_new = False


class Finder:
    """Stands in for `owners` on sys.meta_path. It also calls `after[name]` with a library once that is imported."""

    def __init__(self, owners: Owners, request: Request, after: dict[str, Callable[[Any], None]]) -> None:
        self._owners, self._request, self._after = owners, request, after

    def install(self, groups: list[str]) -> None:
        self._groups = groups
        sys.meta_path[sys.meta_path.index(self._owners)] = self
        self._redirect_files()
        for name in self._after.keys() & sys.modules.keys():
            self._after[name](sys.modules[name])

    def _is_submitted(self, path: str) -> bool:
        return bool(path) and is_beneath(os.path.abspath(path), self._owners.submission)

    def find_spec(self, name: str, path: Sequence[str] | None = None,
                  target: ModuleType | None = None) -> ModuleSpec | None:
        if type(type(sys.modules.get(name.rpartition(".")[0]))) is Mirror:
            # The package's __path__ is the submission's to choose, so it must not lead to a file here.
            return ModuleSpec(name, RemoteLoader(self._request))  # type: ignore[arg-type]
        spec = self._owners.find_spec(name, path, target)
        if spec and self._is_submitted(place_of(spec)):
            if name in self._groups:
                raise ImportError(f"In sealed mode the tests of {name} must be among the exercise's own files.")
            spec.loader = RemoteLoader(self._request)  # type: ignore[assignment]
        return spec

    def _redirect_files(self) -> None:
        """For tests that load a file by its path."""
        execute = SourceFileLoader.exec_module

        def create_module(loader: SourceFileLoader, spec: ModuleSpec) -> Any:
            return self._request("module", spec.name, loader.path) if self._is_submitted(loader.path) else None

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            if self._is_submitted(loader.path):
                self._request("execute", module, loader.path)
                return
            execute(loader, module)
            if loader.name in self._after:
                self._after[loader.name](module)

        setattr(SourceFileLoader, "create_module", create_module)
        setattr(SourceFileLoader, "exec_module", exec_module)
