"""Ending a command at once on Ctrl-C, SIGTERM or a hang-up, with no draft left behind.

An exception would not do: libraries swallow one that arrives during their imports.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from handtables.support.atomic import abandon_drafts

SIGNALS = [found for found in signal.Signals if found.name in ("SIGINT", "SIGTERM", "SIGHUP")]
SHOW_CURSOR = b"\x1b[?25h\n"


def _stop(number: int, _: object) -> None:
    abandon_drafts()
    with suppress(OSError):
        if os.isatty(2):
            os.write(2, SHOW_CURSOR)
    os._exit(128 + number)


@contextmanager
def stoppable() -> Iterator[None]:
    heard = [number for number in SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, _stop) for number in heard}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
