"""Running `handtables` in this process, which spares each call a second or two of imports."""

import io
import os
import sys
import tempfile
from contextlib import ExitStack, chdir
from subprocess import CompletedProcess
from unittest.mock import patch

from handtables.cli import main


def run_here(arguments, input="", cwd=".", merged=False):
    """Like `subprocess.run`. With `merged`, standard error goes into standard output."""
    with ExitStack() as stack:
        given, out, err = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        given.write(input.encode())
        given.seek(0)
        files = {"stdin": given, "stdout": out, "stderr": out if merged else err}
        for name, file in files.items():
            own = os.fdopen(os.dup(file.fileno()), "rb" if file is given else "wb")
            stream = stack.enter_context(io.TextIOWrapper(own, "utf-8", line_buffering=True))
            stack.enter_context(patch.object(sys, name, stream))
        stack.enter_context(patch.object(sys, "argv", ["handtables", *arguments]))
        stack.enter_context(patch.dict(os.environ))
        stack.enter_context(chdir(cwd))
        try:
            main()
        except SystemExit as end:
            status = end.code or 0
        if isinstance(status, str):
            print(status, file=sys.stderr)
            status = 1
        sys.stdout.flush()
        out.seek(0)
        err.seek(0)
        return CompletedProcess(arguments, status, out.read().decode(), err.read().decode())
