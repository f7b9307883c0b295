"""What can be told of a program without running it."""

import re
from io import BytesIO, TextIOWrapper

from graderutils.iotester.paths import read_bytes

TWIN_SUFFIX = "_nomain"
DEFINES_MAIN = re.compile(r"def\s+main\s*\(.*\)\s*:\s*$")
CALLS_MAIN = re.compile(r"main\s*\(.*\)\s*$")


def without_main_calls(data: bytes) -> bytes:
    lines = data.splitlines(keepends=True)
    return b"".join(line for line in lines if not CALLS_MAIN.match(line.decode("utf-8-sig", "replace")))


class Source:
    """`error` is why the file cannot be read or parsed, or None."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.text = ""
        self.error: Exception | None = None
        try:
            self.text = TextIOWrapper(BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
            compile(self.text, path, "exec", dont_inherit=True)
        except (OSError, ValueError, SyntaxError, RecursionError, MemoryError) as error:
            self.error = error
        lines = self.text.split("\n")
        self.defines_main = any(map(DEFINES_MAIN.match, lines))
        self.calls_main = any(map(CALLS_MAIN.match, lines))

    def lines_calling_str(self) -> list[int]:
        import ast

        return sorted(node.lineno for node in ast.walk(ast.parse(self.text))
                      if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
                      and node.func.attr == "__str__")
