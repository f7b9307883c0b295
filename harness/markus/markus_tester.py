"""What a 2018 driver imports: the specs, which it edits, and a tester, which only reports them to gradus."""
import json
import os
from collections import UserDict
from typing import Any, Iterable, Optional

NO_DATA = "nodata"
OPTIONS = "extra"


def report(record: dict[str, Any]) -> None:
    line = json.dumps(record, allow_nan=False, default=os.fspath)
    with open(os.environ["GRADUS_CHANNEL"], "w") as channel:
        print(line, file=channel)


class MarkusTestSpecs(UserDict[str, Any]):
    MATRIX_KEY = "matrix"
    MATRIX_NODATA_KEY = NO_DATA
    MATRIX_NONTEST_KEY = OPTIONS
    FEEDBACK_FILE_KEY = "feedback_file"
    DATA_FILES_SEPARATOR = ","

    def __init__(self, path_to_specs: Optional[str] = None) -> None:
        super().__init__()
        # An absolute path is one on the old server.
        path = path_to_specs if path_to_specs and not os.path.isabs(path_to_specs) else os.environ["GRADUS_SPECS"]
        with open(path, encoding="utf-8-sig") as file:
            self.data = {"matrix": {}, "feedback_file": None, **json.load(file)}

    @property
    def matrix(self) -> Any:
        return self["matrix"]

    @property
    def feedback_file(self) -> Any:
        return self["feedback_file"]

    @property
    def tests(self) -> Any:
        return self.matrix.keys()

    def _fill(self, test: str, datasets: Iterable[str], points: Any) -> None:
        cells = self.matrix[test]
        cells.update({dataset: points for dataset in datasets if dataset in cells and dataset != OPTIONS})

    def __setitem__(self, key: str, value: Any) -> None:
        if key == "points":
            for test, cells in value.items():
                self.matrix.setdefault(test, {}).update(cells)
        elif key == "test_points":
            for test, points in value.items():
                self._fill(test, self.matrix.setdefault(test, {NO_DATA: None}), points)
        elif key == "data_points":
            for test in self.matrix:
                for dataset, points in value.items():
                    self._fill(test, [dataset], points)
        elif key == "all_points":
            for test, cells in self.matrix.items():
                self._fill(test, cells, value)
        else:
            self.data[key] = value


class ReadyTester:
    kind = ""
    has_run = False

    def __init__(self, specs: MarkusTestSpecs, test_class: Any = None) -> None:
        if test_class is not None or type(self).__base__ is not ReadyTester:
            raise NotImplementedError("gradus has its own testers, so a driver cannot change how one marks")
        self.specs = specs
        self.annotations: list[Any] = []

    def run(self) -> None:
        report({"tester": self.kind, "specs": dict(self.specs)})
        ReadyTester.has_run = True
        # The driver may go on to upload this file.
        feedback = self.specs.get("feedback_file")
        if feedback and os.path.basename(feedback) == feedback:
            open(feedback, "a").close()
