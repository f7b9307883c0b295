"""A server whose databases every job finds as the teacher's files left them.

A job runs in a transaction that is rolled back, and its session is then reset. If anything may have outlasted that,
the server is replaced by one on a new copy of the data folder.
"""

import codecs
import os
import shutil
import signal
import subprocess
import time
from typing import Any

from .libpq import Abandoned, Connection, SqlError, Table

Job = dict[str, Any]

MAX_FILE_BYTES = 1024 * 1024
MAX_GROWTH_BYTES = 1024 * 1024
MAX_IDLE_CONNECTIONS = 8
UNDEFINED_TABLE = "42P01"
# Values must print alike whatever the file has set.
PRINTING = b"""SET client_encoding = 'UTF8'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres';
    SET extra_float_digits = 1; SET TimeZone = 'UTC'; SET bytea_output = 'hex'"""
# A rollback neither resets sequences nor frees the space of rows.
LASTING = """(SELECT array_agg(query_to_xml('TABLE ' || seqrelid::regclass, true, true, '') ORDER BY seqrelid)
    FROM pg_sequence), pg_database_size(current_database())"""


def quote(name: str) -> str:
    """As PostgreSQL would read the name without quotes, where it can."""
    plain = name.encode().lower().decode() if name.isidentifier() else name
    return '"' + plain.replace('"', '""') + '"'


def run_file(connection: Connection, sql: bytes, max_rows: int) -> Table | None:
    if len(sql) > MAX_FILE_BYTES:
        raise SqlError("it is larger than 1 MiB")
    if b"\0" in sql:
        raise SqlError("it is not UTF-8 text; save it as UTF-8")
    return connection.run(sql.removeprefix(codecs.BOM_UTF8), max_rows)


def read_created(connection: Connection, job: Job) -> Table | None:
    order = f" ORDER BY {job['order_by']}" if job.get("order_by") else ""
    connection.run(PRINTING)
    try:
        return connection.run(f"SELECT * FROM {quote(job['table'])}{order}".encode(), job["max_rows"])
    except SqlError as error:
        if error.state != UNDEFINED_TABLE or order:
            raise
        what = "returns no result, and creates no" if job["may_select"] else "does not create the"
        raise SqlError(f"it {what} table {job['table']}") from error


def name_types(connection: Connection, table: Table) -> None:
    names = ", ".join(f"pg_catalog.format_type({column['type']}, NULL)" for column in table["columns"])
    for column, name in zip(table["columns"], connection.row(f"SELECT {names}")):
        column["type_name"] = name


def answer(connection: Connection, job: Job, files: list[bytes]) -> dict[str, Any]:
    """The table, or the error and the number of the file that it is in. A second file selects the rows."""
    at = 0
    try:
        table = run_file(connection, files[0], job["max_rows"] if job["may_select"] else 0)
        if files[1:]:
            at = 1
            connection.run(PRINTING)
            table = run_file(connection, files[1], job["max_rows"])
        elif not (table and job["may_select"]):
            table = read_created(connection, job)
        if not table:
            raise SqlError("it has no SELECT")
        name_types(connection, table)
        return {"table": table}
    except SqlError as error:
        return {"error": str(error), "report": error.report, "state": error.state, "file": at}


class Server:
    """`cache` holds the data folder that it starts from."""

    def __init__(self, cache: str) -> None:
        self.cache = cache
        self.home = os.path.join(os.environ["HOME"], "sql")
        self.data = os.path.join(self.home, "postgres")
        self.is_spoilt = False
        # By database. A new connection's empty caches cost more than most queries.
        self.idle: dict[str, Connection] = {}
        self.first_states: dict[str, list[str]] = {}

    def start(self, *options: str) -> None:
        os.mkdir(self.home)
        subprocess.run(["sh", os.environ["GRADUS_POSTGRES"] + "/server.sh", "start", *options], check=True,
                       env={**os.environ, "HOME": self.home, "PGHOST": self.home, "GRADUS_POSTGRES_CACHE": self.cache})
        with open(self.data + "/postmaster.pid") as lock:
            self.pid = int(lock.readline())
        self.is_spoilt = False

    def stop(self, how: signal.Signals) -> None:
        try:
            os.kill(self.pid, how)
            while os.path.exists(self.data + "/postmaster.pid"):
                os.kill(self.pid, 0)
                time.sleep(0.002)
        except ProcessLookupError:
            pass

    def discard(self) -> None:
        while self.idle:
            self.idle.popitem()[1].close()
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.home)

    def renew_if_spoilt(self) -> None:
        if self.is_spoilt:
            self.discard()
            self.start()

    def settings(self, database: str, user: str = "student") -> str:
        return f"host='{self.home}' dbname={database} user={user} client_encoding=UTF8"

    def left_traces(self, connection: Connection, database: str, transaction: str) -> bool:
        """Anything that was committed is this transaction, or has taken a later number."""
        try:
            connection.run(b"ROLLBACK; SET search_path = pg_catalog")
            status, following, sequences, size = connection.row(
                f"SELECT pg_xact_status('{transaction}'), pg_current_xact_id(), {LASTING}")
            connection.run(b"DISCARD ALL")
        except SqlError:
            return True
        first_sequences, first_size = self.first_states[database]
        return (status != "aborted" or int(following) != int(transaction) + 1 or sequences != first_sequences
                or int(size) > int(first_size) + MAX_GROWTH_BYTES)

    def run(self, job: Job, files: list[bytes], asker: int | None = None) -> dict[str, Any]:
        self.renew_if_spoilt()
        self.is_spoilt = True
        database = job["database"]
        connection = self.idle.pop(database, None) or Connection(self.settings(database))
        connection.watch(asker)
        try:
            if database not in self.first_states:
                self.first_states[database] = connection.row(f"SELECT {LASTING}")
            transaction, = connection.row("BEGIN; SELECT pg_current_xact_id()")
            result = answer(connection, job, files)
            self.is_spoilt = self.left_traces(connection, database, transaction)
            return result
        except Abandoned:
            return {}
        finally:
            if self.is_spoilt or len(self.idle) >= MAX_IDLE_CONNECTIONS:
                connection.close()
            else:
                self.idle[database] = connection
