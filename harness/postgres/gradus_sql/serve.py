"""Answer ask.sh, one job at a time. Returns once the server listens, and goes on in the background.

Opening the FIFO `answer` is the signal that a request is ready, and closing it early ends the job.
"""

import contextlib
import json
import os
from typing import Any

from .server import Job, Server

LINK = os.environ["GRADUS_SQL_LINK"]
CACHE = os.environ["GRADUS_SQL_CACHE"]


def take(name: str) -> bytes:
    with open(f"{LINK}/{name}", "rb") as file:
        os.remove(file.name)
        return file.read()


def offer_answer() -> None:
    """Each asker gets a FIFO of its own, so that none reads what was meant for another."""
    os.mkfifo(f"{LINK}/next")
    os.rename(f"{LINK}/next", f"{LINK}/answer")


def handle(server: Server, jobs: dict[str, Job], asker: int) -> dict[str, Any]:
    try:
        key, count = take("request").decode().split()
        return server.run(jobs[key], [take(f"file-{number + 1}") for number in range(int(count))], asker)
    except Exception as error:  # the asker must hear of it, or a student would be blamed for a timeout
        return {"fault": repr(error)}


def leave_foreground() -> None:
    if os.fork():
        os._exit(0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)


def main() -> None:
    with open(CACHE + "/jobs.json") as file:
        jobs = json.load(file)
    server = Server(CACHE)
    server.start()
    os.mkdir(LINK)
    offer_answer()
    leave_foreground()
    while True:
        with contextlib.suppress(BrokenPipeError), open(f"{LINK}/answer", "wb") as asker:
            offer_answer()
            asker.write(json.dumps(handle(server, jobs, asker.fileno()), ensure_ascii=False).encode())


main()
