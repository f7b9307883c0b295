"""Runs a 2018 driver: run_driver.py DRIVER ARGUMENT... Reports each tester that it runs, and what went wrong."""
import os
import runpy
import sys
import traceback
import types

from markus_tester import ReadyTester, report

TESTERS = {"pam": "PAM", "python": "Python", "jam": "JAM", "java": "Java", "haskell": "Haskell", "racket": "Racket",
           "sql": "SQL", "jdbc": "JDBC", "xquery": "XQuery", "pyta": "PyTA"}


def supply_testers() -> None:
    for kind, word in TESTERS.items():
        module = types.ModuleType(f"markus_{kind}_tester")
        name = f"Markus{word}Tester"
        setattr(module, name, type(name, (ReadyTester,), {"kind": kind}))
        sys.modules[module.__name__] = module


def describe(driver: str, error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename == driver:
        return f"{driver}:{error.lineno}: SyntaxError: {error.msg}"
    lines = [f":{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__) if frame.filename == driver]
    return f"{driver}{''.join(lines[-1:])}: {type(error).__name__}: {error}"


def main() -> None:
    del sys.argv[0]
    driver = sys.argv[0]
    supply_testers()
    sys.path[:1] = [os.path.join(os.path.dirname(__file__), "api"), os.getcwd()]
    os.environ["GRADUS_SPECS"] = os.path.abspath("specs.json")
    try:
        runpy.run_path(driver, run_name="__main__")
    except (Exception, SystemExit) as error:
        if not isinstance(error, SystemExit) or error.code:
            report({"warning" if ReadyTester.has_run else "error": describe(driver, error)})


if __name__ == "__main__":
    main()
