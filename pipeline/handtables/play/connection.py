"""A bot at a server that speaks mjai over TCP."""

import socket
from contextlib import suppress
from itertools import takewhile
from typing import NoReturn
from urllib.parse import unquote, urlsplit

from handtables.errors import HandtablesError, InputError
from handtables.play.bot import LONGEST_LINE, Bot, lines_of
from handtables.play.seat import Seat

SECONDS_TO_CONNECT = 30


def _address(url: str) -> tuple[str, int, str]:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme == "mjsonp" and parts.hostname and parts.port:
            return parts.hostname, parts.port, unquote(parts.path.strip("/")) or "default"
    raise InputError(f"the address {url!r:.100} must be written mjsonp://HOST:PORT/ROOM")


def _connected(url: str, host: str, port: int) -> socket.socket:
    try:
        line = socket.create_connection((host, port), SECONDS_TO_CONNECT)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise HandtablesError(f"cannot connect to {url}: {cause}") from None
    # A room may take any time to fill, so only the system's probes tell that a server is gone.
    line.settimeout(None)
    line.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return line


def _is_whole(line: bytes) -> bool:
    """Else the connection ended in the middle of it."""
    return line.endswith(b"\n") or len(line) > LONGEST_LINE


def play_at(url: str, seat: Seat, name: str) -> None:
    """Until the server hangs up, which it may do only after a game."""
    host, port, room = _address(url)
    bot, cause = Bot(seat, name, room), "the server closed it"

    def stop(fault: str) -> NoReturn:
        raise InputError(f"{url}, {fault}")

    with _connected(url, host, port) as line, line.makefile("rb") as stream:
        try:
            for answer in bot.answers(takewhile(_is_whole, lines_of(stream)), stop):
                line.sendall(answer.encode())
        except OSError as error:
            cause = error.strerror or cause
    if not bot.is_done:
        raise HandtablesError(f"the connection to {url} was lost before the game's end: {cause}")
