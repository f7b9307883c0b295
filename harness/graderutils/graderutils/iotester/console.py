"""The keyboard and screen of one run. It stays in the tests' process, so a program cannot rewrite its output."""

from collections.abc import Iterable
from io import StringIO

from graderutils import GraderIOError

ENTER = "[iotester-enter]"
MAX_CHARACTERS = 100_000

# Unicode noncharacters, which enclose an echoed line. A program that prints one gets U+FFFD.
ECHO_START, ECHO_END = "\ufdd0", "\ufdd1"
CLEANING = str.maketrans({ECHO_START: "\ufffd", ECHO_END: "\ufffd", "\xa0": " "})


class Console:
    def __init__(self, inputs: Iterable[object]) -> None:
        self.keyboard = StringIO("\n".join(map(str, inputs)))
        self.pieces: list[str] = []
        self.written = 0

    def check_size(self) -> None:
        """Also called after the run, since the program may have caught the error."""
        if self.written > MAX_CHARACTERS:
            raise GraderIOError(f"The program printed more than {MAX_CHARACTERS:,} characters. "
                                "Look for a loop that never ends.")

    def write(self, text: str) -> None:
        room = MAX_CHARACTERS - self.written
        if room > 0 and text:
            self.pieces.append(str.translate(text[:room], CLEANING))
        self.written += len(text)
        self.check_size()

    def read(self, size: int, is_line: bool) -> str:
        return self.keyboard.readline(size) if is_line else self.keyboard.read(size)

    def ask(self, prompt: str) -> str:
        """What input() does, with an echo."""
        self.write(prompt)
        line = self.keyboard.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        line = line.removesuffix("\n")
        if line == ENTER:
            line = ""
        self.pieces.append(ECHO_START + line.translate(CLEANING) + ECHO_END)
        return line

    def output(self) -> str:
        return "".join(self.pieces)
