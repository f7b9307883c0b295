"""Sealed mode: the submission runs in another process, and the tests hold stand-ins for its objects.

    tests.py, patches.py    the tests' end             student.py    the submission's end
    link.py                 requests and replies, in strict turns, over wire.py
    codec.py                values as JSON: copies.py by copy, containers.py kept in step, proxies.py by reference
    importing.py, support.py   whose module is imported where
    process.py, streams.py  the submission's process and its standard streams
    failures.py             exceptions and their tracebacks
    breaches.py             notices when the tests may run submitted code on their own side
    access.py               what the tests' end lets the submission do and name

The tests' end takes all that it receives as hostile. It never unpickles, evaluates or imports any of it.
A module here that tests could disturb by patching `builtins` keeps its own copy of them.
"""
