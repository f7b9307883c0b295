"""Takes `pip install` and `apt-get install` commands, and fails with advice if what they would install is absent."""

import glob
import importlib.metadata
import os
import re
import shlex
import shutil
import sys
from typing import Iterator

# Installers, which tests do not import, and the plugin that gradus stands in for.
NOT_NEEDED = {"pip", "setuptools", "wheel", "pytest-json-report"}
LIST_OPTIONS = {"-r", "--requirement"}
VALUE_OPTIONS = {"-c", "--constraint", "-f", "--find-links", "-i", "--index-url", "--extra-index-url", "-o", "-t",
                 "--target", "--trusted-host", "--timeout", "--retries", "--upgrade-strategy", "--only-binary",
                 "--no-binary", "--cache-dir", "--progress-bar", "--root-user-action", ">", ">>", "2>"}
NAME = re.compile(r"[A-Za-z][\w.+-]*(?=$|[\s\[<>=!~;@])")


def read_list(path: str) -> Iterator[str]:
    """The command may have followed a `cd`, so the file is also looked for in subfolders."""
    found = [path] if os.path.isfile(path) else glob.glob(f"**/{glob.escape(path)}", recursive=True)
    for name in filter(os.path.isfile, found):
        with open(name, "rb") as file:
            data = file.read()
        # `pip freeze >` in PowerShell writes UTF-16.
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
        # A line with a marker, after ";", is for certain machines only.
        yield from (line.strip() for line in text.splitlines() if ";" not in line.partition("#")[0])


def requests(words: list[str]) -> Iterator[str]:
    for before, word in zip([""] + words, words):
        if before in LIST_OPTIONS:
            yield from read_list(word)
        elif before not in VALUE_OPTIONS:
            yield word


def has_python_package(name: str) -> bool:
    return name.lower().replace("_", "-") in NOT_NEEDED or any(importlib.metadata.distributions(name=name))


def has_debian_package(name: str) -> bool:
    """The sandbox hides dpkg's database, but every package has a folder of documents."""
    return os.path.lexists(f"/usr/share/doc/{name}") or shutil.which(name) is not None


def advise(command: str) -> str:
    words = shlex.split(command, comments=True)
    if "install" not in words:
        return ""
    start = words.index("install")
    is_pip = any(word.startswith("pip") for word in words[:start])
    is_present = has_python_package if is_pip else has_debian_package
    names = [match[0] for match in map(NAME.match, requests(words[start + 1:])) if match]
    missing = " ".join(name for name in dict.fromkeys(names) if not is_present(name))
    if not missing:
        return ""
    cure = ("Install that for /usr/bin/python3, or in a virtual environment made with it and passed with --path"
            if is_pip else f"Run `sudo apt install {missing}`")
    return f"`{command}` cannot run here, and this is not installed: {missing}. {cure}; or take it out of the command"


if __name__ == "__main__":
    sys.exit(advise(sys.argv[1]) or None)
