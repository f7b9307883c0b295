"""Finds the files of the checkout that had a say in a run of pytest."""

import sys
from collections.abc import Iterator

import pytest

from gradus_pytest import imports


def files_with_a_say(config: pytest.Config) -> Iterator[tuple[str, object]]:
    if config.inipath and config.inicfg:
        yield "configures", config.inipath
    for plugin in config.pluginmanager.get_plugins():
        yield "configures", getattr(plugin, "__file__", None)
    for name in getattr(sys, "stdlib_module_names", ()):
        yield "shadows", getattr(sys.modules.get(name), "__file__", None)
    for path in imports.outranked:
        yield "outranked", path


def about_files(config: pytest.Config) -> list[tuple[str, str]]:
    """Pairs of a kind of remark and a path from the top of the workspace."""
    found = {(kind, imports.in_workspace(str(path))) for kind, path in files_with_a_say(config)
             if path and str(path).startswith(imports.WORKSPACE)}
    return sorted((kind, path) for kind, path in found if path)
