"""A reader's lock on the database that lasts as long as its connection.

DuckDB's own is a POSIX lock, which a process loses when it closes any handle on the file: to take
its checksum, say, or with a second connection. This kind belongs to one handle.
"""

import struct
import sys
import weakref
from contextlib import suppress
from pathlib import Path

import duckdb


def hold(connection: duckdb.DuckDBPyConnection, database: Path) -> None:
    if sys.platform == "win32":
        return  # there, DuckDB's lock belongs to its handle
    import fcntl

    file = database.open("rb")
    # A file system without locks leaves the file as DuckDB alone would.
    with suppress(OSError):
        if sys.platform == "linux":
            whole_file = struct.pack("hhqqi4x", fcntl.F_RDLCK, 0, 0, 0, 0)
            fcntl.fcntl(file, fcntl.F_OFD_SETLK, whole_file)
        else:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)

    def holder() -> bool:
        return file.closed

    # A connection cannot be told to close the file, but it drops its functions as it closes.
    weakref.finalize(holder, file.close)
    connection.create_function("_read_lock", holder, [], "BOOLEAN")
