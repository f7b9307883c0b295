"""Ask for a new server with an empty database, and wait until it listens."""

import os
import socket
import sys

with socket.socket(socket.AF_UNIX) as asker:
    asker.connect(os.environ["GRADUS_POSTGRES_RESTART"])
    if asker.recv(1) != b"1":
        sys.exit("PostgreSQL did not start again")
