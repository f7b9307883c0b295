"""The prepare stage: load each database once, and run the solution's queries on them.

From files/jobs/KEY.json, files/jobs/KEY.sql and files/databases/NAME/NUMBER it makes cache/server, which serve.py
starts from, and cache/answers/KEY.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from .libpq import Connection
from .server import Job, Server, quote

ORIGINAL = Path(os.environ["GRADUS_POSTGRES_CACHE"])
BIN = Path((ORIGINAL / "bin").read_text().strip())
MADE = Path("cache/server").absolute()
MAX_ROWS = 100_000
MAX_ANSWER_BYTES = 16 * 1024 * 1024
SURPLUS_ROWS = 1000
PSQL_SCRIPT_FAILED = 3
# Of SQLSTATE: a lost connection, too few resources, and a failure of the system.
MACHINE_CLASSES = ("08", "53", "58")


def refuse(reason: str) -> NoReturn:
    print(" ".join(reason.split()), file=sys.stderr)
    sys.exit(os.EX_CONFIG)


def load(server: Server, job: Job) -> None:
    database, schema = job["database"], quote(job["schema"])
    with closing(Connection(server.settings("work", "admin"))) as admin:
        admin.run(f"CREATE DATABASE {database} TEMPLATE template1 OWNER student".encode())
    folder = Path("files/databases", database)
    command = [str(BIN / "psql"), "-Xq", "-v", "ON_ERROR_STOP=1", "-o", os.devnull, server.settings(database),
               "-c", f"CREATE SCHEMA IF NOT EXISTS {schema}; SET search_path = {schema}"]
    for number in range(len(job["sources"])):
        # A dump empties the search path, and any other choice of the teacher's holds for the queries too.
        command += ["-f", f"{folder}/{number}", "-c",
                    f"DO $do$ BEGIN IF current_schema() IS NULL THEN SET search_path = {schema}; END IF; END $do$"]
    command += ["-c", f"ALTER DATABASE {database} SET search_path FROM CURRENT", "-c", "COMMIT"]
    loading = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace",
                             env={**os.environ, "PGOPTIONS": "-c client_min_messages=error"})
    reason = loading.stderr.partition("\n")[0].removeprefix("psql:")
    for number, source in enumerate(job["sources"]):
        reason = reason.replace(f"{folder}/{number}:", f"{source}:")
    if loading.returncode == PSQL_SCRIPT_FAILED:
        refuse(reason)
    if loading.returncode:
        sys.exit(f"the database could not be loaded: {reason}")
    with closing(Connection(server.settings(database, "admin"))) as admin:
        admin.run(b"VACUUM (FREEZE, ANALYZE)")


def make_data_folder(jobs: list[Job]) -> None:
    server = Server(str(ORIGINAL))
    server.start("admin")
    for job in {job["database"]: job for job in jobs}.values():
        load(server, job)
    with closing(Connection(server.settings(jobs[0]["database"], "admin"))) as admin:
        admin.run(b"ALTER DATABASE template1 IS_TEMPLATE false")
        admin.run(b"DROP DATABASE template1")
        admin.run(b"DROP DATABASE work")
    server.stop(signal.SIGINT)
    MADE.mkdir(parents=True)
    shutil.move(server.data, MADE / "data")
    shutil.rmtree(server.home)
    shutil.copy(ORIGINAL / "bin", MADE)
    shutil.copy(ORIGINAL / "data/pg_hba.conf", MADE / "data")
    subprocess.run([BIN / "pg_resetwal", MADE / "data"], check=True)


def solve(server: Server, key: str, job: Job) -> Job:
    """Stores the expected table, and returns the job as it is for submissions."""
    query = Path(f"files/jobs/{key}.sql").read_bytes()
    result = server.run({**job, "max_rows": MAX_ROWS}, [query])
    subject = f"{job['solution']}, run on {' and '.join(job['sources']) or 'an empty database'}"
    if "error" in result and result["state"].startswith(MACHINE_CLASSES):
        sys.exit(f"{subject}: {result['error']}")
    if "error" in result:
        refuse(f"{subject}: {result['error']}")
    text = json.dumps(result["table"], ensure_ascii=False).encode()
    if result["table"]["count"] > MAX_ROWS or len(text) > MAX_ANSWER_BYTES:
        refuse(f"{subject}: a result may have at most {MAX_ROWS} rows and 16 MiB")
    Path("cache/answers", key).write_bytes(text)
    return {**job, "order_by": None, "max_rows": result["table"]["count"] + SURPLUS_ROWS}


def main() -> None:
    jobs = {path.stem: json.loads(path.read_bytes()) for path in sorted(Path("files/jobs").glob("*.json"))}
    make_data_folder(list(jobs.values()))
    Path("cache/answers").mkdir()
    server = Server(str(MADE))
    server.start()
    (MADE / "jobs.json").write_text(json.dumps({key: solve(server, key, job) for key, job in jobs.items()}))
    server.discard()


main()
