"""One run of one side. What it did is the dict that checks return."""

import copy
import os
import random
import sys
from typing import Any

from graderutils import GraderUtilsError
from graderutils.iotester import paths, seam
from graderutils.iotester.baseline import Baseline
from graderutils.iotester.call import CONSTRUCTOR, Call
from graderutils.iotester.console import Console
from graderutils.iotester.side import Side
from graderutils.iotester.source import TWIN_SUFFIX, Source
from gradus_unittest import link
from gradus_unittest.timers import Limit

Run = dict[str, Any]


class ProgramError(GraderUtilsError):
    """A program cannot be run as the test wants."""


class Program:
    """One side's module under test."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder = folder
        self.name = name
        self.source = Source(os.path.join(folder, *name.split(".")) + ".py")

    def name_to_call(self, func_name: str) -> str:
        source = self.source
        if self.folder == paths.model_path:
            return func_name or ("main" if source.defines_main and source.calls_main else "")
        name = func_name or ("main" if source.defines_main else "")
        if name == "main" and source.defines_main and not source.calls_main:
            raise ProgramError(f"{self.name}.py defines main() but does not call it. End the file with the line "
                               "main(), without indentation.")
        return name

    def find(self, module: Any, name: str) -> Any:
        attribute = name.removesuffix(CONSTRUCTOR)
        found = getattr(module, attribute, None)
        if found is None:
            kind = "function" if attribute == name else "class"
            raise ProgramError(f"{self.name}.py has no {kind} named {attribute}. Check the spelling.")
        return found


class Runner:
    """Makes the runs of one IOTester."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.baseline = Baseline()
        self.lent: tuple[tuple[str, bytes], ...] = ()
        generator = random.Random()
        generator.setstate(self.baseline.random_state)
        self.seed = generator.randrange(sys.maxsize)

    def lend(self, names: list[str]) -> None:
        stems = {name.removesuffix(TWIN_SUFFIX) for name in names}
        files = {name: os.path.join(paths.model_path, f"{name}.py")
                 for stem in stems for name in (stem, stem + TWIN_SUFFIX)}
        self.lent = tuple((name, paths.read_bytes(path)) for name, path in files.items())
        for stem in sorted(stems) if seam.far_side else ():
            link.remark_once("lent", f"model/{stem}.py")
        self.tell_what_is_lent()

    def tell_what_is_lent(self) -> None:
        for side in (*seam.sides(paths.model_path), *seam.sides(paths.student_path)):
            side.lend(self.lent)

    def restore(self, clean_up_files: bool) -> None:
        self.baseline.restore()
        os.chdir(paths.student_path)
        if seam.far_side:
            seam.student().restore()
        if clean_up_files:
            for side in (*seam.sides(paths.model_path), *seam.sides(paths.student_path)):
                side.delete_created_files()
        self.tell_what_is_lent()

    def limit(self) -> Limit:
        return Limit(self.settings["max_exec_time"])

    def execute(self, program: Program, call: Call, side: Side, run: Run, imports_only: bool) -> None:
        function = call.prog
        if function is None:
            with self.limit():
                run["module"] = side.load(program.name + TWIN_SUFFIX)
            name = "" if imports_only else program.name_to_call(call.func_name)
            function = program.find(run["module"], name) if name else None
            run["class"] = function if name.endswith(CONSTRUCTOR) else None
        if function is not None:
            with self.limit():
                run["return_value"] = function(*run["used_args"], **run["used_kwargs"])
        if call.prog is None:
            run["random_state"] = side.random_state(run["module"])

    def run(self, program: Program, call: Call, imports_only: bool = False) -> Run:
        """What the program raises is returned, as `exception`."""
        args, kwargs, inputs = ((call.args, call.kwargs, call.inputs) if call.prog is None
                                else (call.prog_args, call.prog_kwargs, call.prog_inputs))
        run: Run = {"module": None, "class": None, "return_value": None, "exception": None, "random_state": None,
                    "used_args": copy.deepcopy(args), "used_kwargs": copy.deepcopy(kwargs)}
        console = Console(inputs)
        with seam.conditions(program.folder, self.settings, console, self.seed) as side:
            try:
                self.execute(program, call, side, run, imports_only)
                console.check_size()
            except BaseException as error:
                run["exception"] = error
            self.baseline.restore_builtins()
        run["output"] = console.output()
        return run
