"""Listening on a port until the process is stopped."""

import json
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from os import strerror
from pathlib import Path
from tempfile import gettempdir

import uvicorn

from handtables.errors import InputError, TablesError
from handtables.support import atomic
from handtables.web.app.guard import MOST_JSON_BYTES, Guard
from handtables.web.app.questions import QUESTIONS
from handtables.web.app.routes import answer_json, app_of


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The command's own handler ends it at once, where uvicorn's waits for a long request."""
        yield


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise InputError(
            f"cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    # Else each answer's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(host: str, port: int, tables: str, say: Callable[[str], None]) -> None:
    with _listener(host, port) as listener, atomic.drafts(Path(gettempdir())) as scratch:
        address, port = listener.getsockname()[:2]
        is_open = not ip_address(address).is_loopback
        say("Loading the tables")
        for question in QUESTIONS.values():
            # The page that needs a missing table says so.
            with suppress(TablesError):
                answer_json(question, json.dumps(question.example).encode(), tables)
        config = uvicorn.Config(
            Guard(app_of(tables, scratch), host, is_open),
            log_level="warning",
            access_log=False,
            lifespan="off",
            ws="none",
            # httptools saves 0.2 ms a request, but sets no limit to its head.
            http="h11",
            proxy_headers=False,
            h11_max_incomplete_event_size=MOST_JSON_BYTES,
        )
        if is_open:
            say(f"warning: the app has no accounts. Anyone who can reach port {port} can use it.")
        name = "localhost" if ip_address(address).is_unspecified else host
        say(f"Open http://{f'[{name}]' if ':' in name else name}:{port}/ and stop with Ctrl-C.")
        _Server(config).run([listener])
