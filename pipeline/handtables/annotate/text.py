"""A text file in blocks of whole lines."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import BinaryIO, TextIO

from handtables.errors import InputError

LINE_LIMIT = 1_000_000


@contextmanager
def decoded(file: BinaryIO, encoding: str) -> Iterator[TextIO]:
    """Line ends are kept as they are. The file stays open."""
    try:
        text = io.TextIOWrapper(file, encoding, newline="")
    except LookupError:
        raise InputError(
            f"there is no text encoding {encoding!r}. Pass --encoding utf-8, cp932 or utf-16."
        ) from None
    try:
        yield text
    except UnicodeError as error:
        raise InputError(
            f"this is not {encoding.removesuffix('-sig')} text "
            f"({getattr(error, 'reason', error)}). Pass --encoding: Japanese Excel saves cp932, "
            'and "Unicode text" is utf-16. For Parquet or xlsx, pass --from.'
        ) from None
    finally:
        if not file.closed:
            text.detach()


def blocks(file: BinaryIO, encoding: str) -> Iterator[str]:
    with decoded(file, encoding) as text:
        while block := text.read(LINE_LIMIT):
            start = max(block.rfind("\n"), block.rfind("\r")) + 1
            block += text.readline(LINE_LIMIT + 2)
            if len(block[start:].rstrip("\r\n")) > LINE_LIMIT:
                raise InputError(
                    f"a line is longer than {LINE_LIMIT:,} characters. Put each row on its own "
                    "line, or pass --from if this is not a text file."
                )
            if "\0" in block:
                raise UnicodeError("it holds a NUL character")
            yield block.removeprefix("\ufeff")


def lines_of(text: Iterable[str]) -> Iterator[str]:
    """With their ends. Only CR and LF end a line, unlike in `str.splitlines`."""
    return chain.from_iterable(io.StringIO(block, newline="") for block in text)
