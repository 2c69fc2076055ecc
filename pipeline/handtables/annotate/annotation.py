"""Adding each hand's answers to a user's own file, a batch of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
import pyarrow as pa

from handtables.annotate import headers
from handtables.annotate.annotators import Annotator
from handtables.annotate.cells import as_text
from handtables.annotate.reading import file_name, is_same_file, open_source
from handtables.annotate.source import Batch, Layout, Source, Wanted
from handtables.annotate.writing import NEED_DISTINCT_NAMES, WRITERS, open_output, output_form
from handtables.errors import HandError, InputError


@dataclass(frozen=True)
class Job:
    """A path of None is standard input or output."""

    input: Path | None
    output: Path | None = None
    column: str | None = None
    seen_column: str | None = None
    keep_errors: bool = False
    output_form: str | None = None
    layout: Layout = field(default_factory=Layout)


@dataclass
class Report:
    rows: int = 0
    bad_hands: int = 0
    missing_hands: int = 0
    notes: list[str] = field(default_factory=list)


# Is told the rows done, and the share of the file where that is known.
Progress = Callable[[int, float | None], None]


def _free_name(name: str, taken: set[str]) -> str:
    """Case is ignored, because SQL ignores it."""
    free, number = name, 1
    while headers.plain_name(free) in taken:
        number += 1
        free = f"{name}_{number}"
    taken.add(headers.plain_name(free))
    return free


def _output_schema(theirs: pa.Schema, ours: pa.Schema, form: str, notes: list[str]) -> pa.Schema:
    taken = set(map(headers.plain_name, theirs.names))
    fields, used = [], set()
    for index, column in enumerate([*theirs, *ours]):
        name = column.name
        if index >= len(theirs) or (name in used and form in NEED_DISTINCT_NAMES):
            name = _free_name(name, taken)
        if name != column.name:
            notes.append(f"there is already a column {column.name!r}; the next is called {name!r}")
        used.add(name)
        fields.append(column.with_name(name))
    return pa.schema(fields, theirs.metadata)


def _texts(batch: Batch, positions: range) -> pl.Series:
    """The cells of each row as one text; null where they are all blank."""
    cells = pl.DataFrame({str(at): as_text(batch.columns[at]) for at in positions})
    if len(positions) > 1:
        cells = cells.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True))
    text = pl.first().str.strip_chars()
    return cells.select(pl.when(text != "").then(text)).to_series()


class Annotation:
    """One pass over an open file."""

    def __init__(self, game: Annotator, job: Job, source: Source, wanted: Wanted) -> None:
        self.game, self.job, self.source = game, job, source
        self.report = Report(notes=list(source.notes))
        names: Sequence[str] = source.schema.names
        try:
            self.column = job.column or headers.hand_column(names, wanted) or ""
            if not self.column:
                raise headers.no_hands(names, wanted)
            self.hands = headers.select(names, self.column, "--column")
            seen = job.seen_column
            self.seen = None if seen is None else headers.select(names, seen, "--seen-column")
        except InputError as error:
            raise InputError(f"{file_name(job.input)}: {error}") from None

    def _refusal(self, row: int, hand: str, cause: str) -> InputError:
        place = f'{file_name(self.job.input)}, row {row}, column "{self.column}"'
        shown = "".join(letter if letter.isprintable() else " " for letter in hand[:200])
        advice = "Fix the row, or pass --on-error keep."
        # With no header found, a first row that fails may be a header or hold more than a hand.
        if row == 1 and self.source.headerless:
            advice += (
                " If it is a header, name the column with --column, or pass --header-row 1."
                " If it holds more than the hand, give the hand's fields, as in --column 1..14."
            )
        return InputError(f"{HandError(shown, cause, place)}. {advice}")

    def _added(self, batch: Batch) -> list[pa.Array]:
        hands = _texts(batch, self.hands)
        seen = None if self.seen is None else _texts(batch, self.seen)
        answers = self.game.answer(hands, seen)
        bad = answers["error"].is_not_null().arg_true()
        if len(bad) and not self.job.keep_errors:
            raise self._refusal(batch.rows[bad[0]], hands[bad[0]], answers["error"][bad[0]])
        self.report.rows += len(batch)
        self.report.bad_hands += len(bad)
        self.report.missing_hands += hands.null_count()
        return [column.rechunk().to_arrow() for column in answers]

    def pieces(self, progress: Progress) -> Iterator[tuple[Batch, list[pa.Array]]]:
        before = 0.0
        for batch in filter(len, self.source.batches):
            after = self.source.share_read()
            step = self.game.batch_rows or len(batch)
            for start in range(0, len(batch), step):
                piece = batch.slice(start, step)
                yield piece, self._added(piece)
                part = (start + len(piece)) / len(batch)
                progress(self.report.rows, after and before + (after - before) * part)
            before = after or 0.0


def annotate(game: Annotator, job: Job, progress: Progress = lambda rows, share: None) -> Report:
    """Write the job's input to its output, with the game's columns after the user's."""
    if is_same_file(job.input, job.output):
        raise InputError(f"{file_name(job.input)} is also the output. Name another file with -o.")
    form = output_form(job.output, job.output_form)
    # Answering no hand checks the options and the tables before any reading.
    ours = game.answer(pl.Series([None], dtype=pl.String)).to_arrow().schema

    def has_a_hand(lines: list[str]) -> bool:
        return game.check(pl.Series(lines))["error"].has_nulls()

    wanted = Wanted(job.column or None, game.usual_names, has_a_hand)
    with open_source(job.input, job.layout, wanted) as source:
        annotation = Annotation(game, job, source, wanted)
        schema = _output_schema(source.schema, ours, form, annotation.report.notes)
        with open_output(job.output) as out:
            WRITERS[form](out, schema, annotation.pieces(progress))
    return annotation.report
