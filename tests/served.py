"""The app in a process of its own, on a free port."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection


@dataclass
class App:
    process: subprocess.Popen
    port: int
    said: str

    @property
    def home(self):
        return f"http://127.0.0.1:{self.port}/"

    def ask(self, path, body=None, method=None, **headers):
        """The status and the text. A body that is no bytes goes as JSON."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        names = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method or ("GET" if body is None else "POST"), path, data, names)
        with connection.getresponse() as reply:
            return reply.status, reply.getheader("location") or reply.read().decode()

    def rows(self, name, **arguments):
        status, text = self.ask(f"/api/{name}", arguments)
        assert status == 200, text
        return json.loads(text)


@contextmanager
def served(*options, **environment):
    command = [sys.executable, "-m", "handtables", "serve", "--port", "0", *map(str, options)]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
        # A job in the background inherits a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        said = ""
        while not (found := re.search(r"Open http://.*:(\d+)/", said)):
            line = process.stderr.readline()
            assert line, said
            said += line
        yield App(process, int(found[1]), said)
    finally:
        process.terminate()
        rest = process.communicate(timeout=30)[1]
    assert "Traceback" not in rest, rest
