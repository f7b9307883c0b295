"""Finds packages that are not installed.

Given a `pip install` or `apt-get install` command, it fails with advice if what that would install is absent.
Given none, it reads an assignment's declarations as JSON and prints the absent names.
"""

import contextlib
import glob
import importlib.metadata
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from typing import Any, Iterable, Iterator

# Installers, which tests do not import, and the plugin that gradus stands in for.
NOT_NEEDED = {"pip", "setuptools", "wheel", "pytest-json-report"}
APT_NOT_NEEDED = {"python3-pip", "python-pip", "python3-venv", "python3-setuptools", "python3-wheel", "apt-utils",
                  "software-properties-common", "apt-transport-https", "ca-certificates", "gnupg", "sudo", "wget"}
LIST_OPTIONS = {"-r", "--requirement"}
VALUE_OPTIONS = {"-c", "--constraint", "-f", "--find-links", "-i", "--index-url", "--extra-index-url", "-o", "-t",
                 "--target", "--trusted-host", "--timeout", "--retries", "--upgrade-strategy", "--only-binary",
                 "--no-binary", "--cache-dir", "--progress-bar", "--root-user-action", ">", ">>", "2>"}
NAME = re.compile(r"[A-Za-z][\w.+-]*(?=$|[\s\[<>=!~;@])")
WHEEL = re.compile(r"^(?:.*/)?([^-/]+)-[^/]*\.whl$")
INSTALLER = re.compile(r"(.*/)?(pip[\d.]*|apt|apt-get)")


def read_text(path: str) -> str:
    with open(path, "rb") as file:
        data = file.read()
    # `pip freeze >` in PowerShell writes UTF-16.
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")


def find_files(path: str) -> list[str]:
    """The command may follow a `cd`, or start the path with a variable or with a folder of another machine."""
    parts = path.split("/")
    tails = ["/".join(parts[start:]) for start in range(1, len(parts))] if path.startswith(("/", "$")) else []
    found = [name for name in [path, *tails] if os.path.isfile(name)][:1]
    return found or list(filter(os.path.isfile, glob.glob(f"**/{glob.escape(path)}", recursive=True)))


def read_list(path: str) -> Iterator[str]:
    for name in find_files(path):
        # A line with a marker, after ";", is for certain machines only.
        yield from (line.strip() for line in read_text(name).splitlines() if ";" not in line.partition("#")[0])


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
    return name in APT_NOT_NEEDED or os.path.lexists(f"/usr/share/doc/{name}") or shutil.which(name) is not None


def absent(is_pip: bool, wanted: Iterable[str]) -> list[str]:
    is_present = has_python_package if is_pip else has_debian_package
    names = [match[0] for match in map(NAME.match, (WHEEL.sub(r"\1", word) for word in wanted)) if match]
    return [name for name in dict.fromkeys(names) if not is_present(name)]


def absent_for(words: list[str]) -> tuple[bool, list[str]]:
    """Whether a command is pip's, and what it would install that is absent."""
    start = words.index("install") if "install" in words else 0
    installers = [match[2] for match in map(INSTALLER.fullmatch, words[:start]) if match]
    if not installers or words[0] in ("echo", "printf"):
        return False, []
    is_pip = installers[0].startswith("pip")
    return is_pip, absent(is_pip, requests(words[start + 1:]))


def commands_in(script: str) -> Iterator[list[str]]:
    for line in re.sub(r"\\\r?\n", " ", script).splitlines():
        for command in re.split(r"&&|\|\|?|;", re.sub(r"(^|\s)#.*", "", line)):
            with contextlib.suppress(ValueError):  # a quotation that goes on in another line
                yield shlex.split(command)


def has_go(oldest: str) -> bool:
    """A later patch release adds nothing that code could need."""
    if not shutil.which("go"):
        return False
    installed = subprocess.run(["go", "env", "GOVERSION"], capture_output=True, text=True, cwd="/").stdout
    have, want = ([int(part) for part in re.findall(r"\d+", text)[:2]] for text in (installed, oldest))
    return have >= want


def survey(declared: dict[str, Any]) -> Iterator[str]:
    if declared["go_version"] and not has_go(declared["go_version"]):
        yield f"Go {declared['go_version']}"
    yield from absent(False, declared["apt"])
    yield from absent(True, declared["pip"])
    for path in declared["pip_files"]:
        yield from absent(True, read_list(path))
    # Only an environment has a module cache.
    yield from declared["go_modules"]
    go_mod = declared["go_mod"]
    if go_mod and os.path.isfile(go_mod) and not os.path.isdir(os.path.join(os.path.dirname(go_mod), "vendor")):
        yield from re.findall(r"^[ \t]*(?:require\s+)?([\w.~/-]+)[ \t]+v\d\S*\s*$", read_text(go_mod), re.MULTILINE)
    for path in declared["scripts"]:
        for words in commands_in(read_text(path)):
            yield from absent_for(words)[1]


def advise(command: str) -> str:
    is_pip, names = absent_for(shlex.split(command, comments=True))
    missing = " ".join(names)
    if not missing:
        return ""
    cure = ("Install that for /usr/bin/python3, or in a virtual environment made with it and passed with --path"
            if is_pip else f"Run `sudo apt install {missing}`")
    return f"`{command}` cannot run here, and this is not installed: {missing}. {cure}; or take it out of the command"


if __name__ == "__main__":
    if len(sys.argv) > 1:
        sys.exit(advise(sys.argv[1]) or None)
    print("\n".join(dict.fromkeys(survey(json.load(sys.stdin)))))
