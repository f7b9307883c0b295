"""A connection through libpq, which comes with the server. Values stay as PostgreSQL prints them."""

import ctypes
import select
from ctypes import c_char_p, c_int, c_uint, c_void_p
from typing import Any

Table = dict[str, Any]

EMPTY_QUERY, COMMAND_OK, TUPLES_OK, COPY_OUT, COPY_IN = range(5)
SQLSTATE, PRIMARY_MESSAGE = ord("C"), ord("M")

pq = ctypes.CDLL("libpq.so.5")
SIGNATURES: dict[str, list[Any]] = {
    "PQconnectdb": [c_void_p, c_char_p],
    "PQstatus": [c_int, c_void_p],
    "PQerrorMessage": [c_char_p, c_void_p],
    "PQsocket": [c_int, c_void_p],
    "PQfinish": [None, c_void_p],
    "PQsetNoticeProcessor": [c_void_p, c_void_p, c_void_p, c_void_p],
    "PQsendQuery": [c_int, c_void_p, c_char_p],
    "PQisBusy": [c_int, c_void_p],
    "PQconsumeInput": [c_int, c_void_p],
    "PQgetResult": [c_void_p, c_void_p],
    "PQresultStatus": [c_int, c_void_p],
    "PQresultErrorMessage": [c_char_p, c_void_p],
    "PQresultErrorField": [c_char_p, c_void_p, c_int],
    "PQntuples": [c_int, c_void_p],
    "PQnfields": [c_int, c_void_p],
    "PQfname": [c_char_p, c_void_p, c_int],
    "PQftype": [c_uint, c_void_p, c_int],
    "PQgetisnull": [c_int, c_void_p, c_int, c_int],
    "PQgetvalue": [c_char_p, c_void_p, c_int, c_int],
    "PQclear": [None, c_void_p],
}
for name, (returned, *taken) in SIGNATURES.items():
    getattr(pq, name).restype, getattr(pq, name).argtypes = returned, taken
IGNORE_NOTICE = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)(lambda _data, _text: None)


class SqlError(Exception):
    """`state` is the SQLSTATE, or empty when the server sent none."""

    def __init__(self, message: str, report: str = "", state: str = "") -> None:
        super().__init__(message)
        self.report, self.state = report, state


class Abandoned(Exception):
    """No one waits for the result any more."""


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def read_table(result: int, max_rows: int) -> Table:
    width, count = range(pq.PQnfields(result)), pq.PQntuples(result)
    return {
        "columns": [{"name": decode(pq.PQfname(result, j)), "type": pq.PQftype(result, j)} for j in width],
        "rows": [[None if pq.PQgetisnull(result, i, j) else decode(pq.PQgetvalue(result, i, j)) for j in width]
                 for i in range(min(count, max_rows))],
        "count": count,
    }


def read_error(result: int) -> SqlError:
    report = decode(pq.PQresultErrorMessage(result))
    return SqlError(decode(pq.PQresultErrorField(result, PRIMARY_MESSAGE)) or report.partition("\n")[0], report,
                    decode(pq.PQresultErrorField(result, SQLSTATE)))


class Connection:
    def __init__(self, settings: str) -> None:
        self.handle = pq.PQconnectdb(settings.encode())
        if pq.PQstatus(self.handle) != 0:
            raise ConnectionError(decode(pq.PQerrorMessage(self.handle)).strip())
        pq.PQsetNoticeProcessor(self.handle, IGNORE_NOTICE, None)
        self.watch(None)

    def watch(self, asker: int | None) -> None:
        """Waiting for the server will end with Abandoned once the pipe `asker` has no reader."""
        self.asker = asker
        self.events = select.poll()
        self.events.register(pq.PQsocket(self.handle), select.POLLIN)
        if asker is not None:
            self.events.register(asker, 0)

    def close(self) -> None:
        pq.PQfinish(self.handle)

    def next_result(self) -> int | None:
        while pq.PQisBusy(self.handle):
            if self.asker in dict(self.events.poll()):
                raise Abandoned
            if not pq.PQconsumeInput(self.handle):
                raise SqlError("the connection to the database was lost")
        result: int | None = pq.PQgetResult(self.handle)
        return result

    def run(self, sql: bytes, max_rows: int = 1) -> Table | None:
        """Sends any number of statements as they are, and returns the last rows that any of them gave."""
        if not pq.PQsendQuery(self.handle, sql):
            raise SqlError("the connection to the database was lost")
        table, error = None, None
        while result := self.next_result():
            status = pq.PQresultStatus(result)
            if status == TUPLES_OK:
                table = read_table(result, max_rows)
            elif status not in (EMPTY_QUERY, COMMAND_OK):
                error = error or read_error(result)
            pq.PQclear(result)
            if status in (COPY_IN, COPY_OUT):
                raise SqlError("COPY cannot use STDIN or STDOUT here")
        if error:
            raise error
        return table

    def row(self, sql: str) -> list[str]:
        table = self.run(sql.encode())
        assert table
        return list(table["rows"][0])
