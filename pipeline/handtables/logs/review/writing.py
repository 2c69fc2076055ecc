"""Where the pages of reviews go: one file, or a folder with an index."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from handtables.errors import InputError
from handtables.logs.review.habits import Habits
from handtables.logs.review.page import SIGNATURE, index_page, review_page
from handtables.logs.review.reviewing import Review
from handtables.store.folder import Location
from handtables.store.outputs import keep_off_tables, open_output

INDEX = "index.html"


def into_file(review: Review, path: Path | None, top: int, tables: Location) -> None:
    with open_output(path, tables) as out:
        out.write(review_page(review, top).encode())


def check_folder(folder: Path, tables: Location) -> None:
    keep_off_tables(index := folder / INDEX, tables)
    if index.exists() and SIGNATURE.encode() not in index.read_bytes():
        raise InputError(f"{index} is there, and is no index of reviews. Name another folder.")


def into_folder(
    reviews: Iterable[Review], folder: Path, top: int, tables: Location, in_app: bool = False
) -> Iterator[Review]:
    """Passes each review on once its page is written. The index comes last."""
    index, habits = folder / INDEX, Habits()
    for review in reviews:
        name = f"{review.game['game']}-{review.seat}.html"
        with open_output(folder / name, tables) as out:
            out.write(review_page(review, top, INDEX, in_app).encode())
        habits.add(review, name)
        yield review
    with open_output(index, tables) as out:
        out.write(index_page(habits).encode())
