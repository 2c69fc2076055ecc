"""Adding each hand's answers to a user's own file, a batch of rows at a time."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice, product
from pathlib import Path

import polars as pl
import pyarrow as pa

from handtables.annotate import headers
from handtables.annotate.annotators import Annotator, Others
from handtables.annotate.cells import as_text
from handtables.annotate.equity import Equity
from handtables.annotate.opening import file_name, open_source
from handtables.annotate.source import Batch, Layout, Source, Wanted
from handtables.annotate.writing import NEED_DISTINCT_NAMES, WRITERS, output_form
from handtables.errors import HandError, InputError
from handtables.store.folder import Location
from handtables.store.outputs import keep_off_inputs, keep_off_terminal, open_output
from handtables.support.separators import SEPARATORS

MOST_NOTES = 20
MORE_THAN_A_HAND = (
    "holds a hand and more; name the hand's field, as in --column 1, or pass --from lines if each "
    "line is one hand"
)


@dataclass(frozen=True)
class Job:
    """A path of None is standard input or output."""

    input: Path | None
    output: Path | None = None
    column: str | None = None
    # The selector of each other column that the game reads, by its part.
    others: Mapping[str, str] = field(default_factory=dict)
    keep_errors: bool = False
    output_form: str | None = None
    layout: Layout = field(default_factory=Layout)
    tables: Location = None
    # Where each player has a column: it finds those among the names, by their parts.
    find_players: Callable[[Sequence[str]], dict[str, range]] | None = None


@dataclass
class Report:
    rows: int = 0
    bad_hands: int = 0
    missing_hands: int = 0
    notes: list[str] = field(default_factory=list)
    # The rows of which each of these words is true.
    assumed: Counter[str] = field(default_factory=Counter)

    def remarks(self) -> list[str]:
        counts = {**self.assumed, "no hand": self.missing_hands, "a bad hand": self.bad_hands}
        return self.notes + [f"{k} in {n:,} of {self.rows:,} rows" for k, n in counts.items() if n]


# Is told the rows done, and the share of the file where that is known.
Progress = Callable[[int, float | None], None]


def _free_name(name: str, taken: dict[str, int]) -> str:
    """`taken` has each name's last number. Case is ignored, because SQL ignores it."""
    free, plain = name, headers.plain_name(name)
    while headers.plain_name(free) in taken:
        taken[plain] += 1
        free = f"{name}_{taken[plain]}"
    taken[headers.plain_name(free)] = 1
    return free


def _output_schema(theirs: pa.Schema, ours: pa.Schema, form: str, notes: list[str]) -> pa.Schema:
    taken = dict.fromkeys(map(headers.plain_name, theirs.names), 1)
    fields, used, renamed = [], set(), []
    for index, column in enumerate([*theirs, *ours]):
        name = column.name
        if index >= len(theirs) or (name in used and form in NEED_DISTINCT_NAMES):
            name = _free_name(name, taken)
        if name != column.name:
            renamed.append(
                f"there is already a column {column.name!r}; the next is called {name!r}"
            )
        used.add(name)
        fields.append(column.with_name(name))
    notes += renamed[:MOST_NOTES]
    if len(renamed) > MOST_NOTES:
        notes.append(f"{len(renamed) - MOST_NOTES:,} more columns are renamed like that")
    return pa.schema(fields, theirs.metadata)


def _texts(batch: Batch, positions: Sequence[int]) -> pl.Series:
    """The cells of each row as one text; null where they are all blank."""
    cells = pl.DataFrame({str(at): as_text(batch.columns[at]) for at in positions})
    if len(positions) > 1:
        cells = cells.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True))
    text = pl.first().str.strip_chars()
    return cells.select(pl.when(text != "").then(text)).to_series()


def _holds_more(game: Annotator, lines: pl.Series) -> pl.Series:
    """The rows in which one of several cells is a hand by itself, and not just one tile."""
    line, cell = pl.col("line"), pl.col("cell")
    is_list = line.str.contains(r"^\[[^\[\]]*\]$") | line.str.contains(game.in_parts)
    rows = (
        pl.DataFrame({"line": lines})
        .with_row_index()
        .filter(line.str.contains(f"[{SEPARATORS}]"), ~is_list)
    )
    cells = (
        pl.concat(
            rows.select(
                "index", cell=line.str.extract_all(f'"[^"]*"|[^{mark}"]*[^{mark}" ][^{mark}"]*')
            )
            for mark in SEPARATORS
        )
        .filter(cell.list.len() > 1)
        .explode("cell")
        .filter(cell.str.strip_chars(""" "'""").str.len_chars() > len("5mr"))
    )
    found = cells.filter(game.check(cells["cell"]).is_null()) if len(cells) else cells
    return found["index"].unique(maintain_order=True).sort()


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
            self.hands: Sequence[int] = headers.select(names, self.column, "--column")
            players = job.find_players(names) if job.find_players else {}
            found = headers.present(names, game.optional_columns)
            self.others = {
                part: headers.select(names, selector, f"--{part}-column")
                for part, selector in (found | dict(job.others)).items()
            }
        except InputError as error:
            raise InputError(f"{file_name(job.input)}: {error}") from None
        if "board" in job.others:
            self._pass_over_streets()
        if players:
            self.hands = [own[0] for own in players.values()]
            self.column = ", ".join(names[at] for at in self.hands)
        if game.default_winds:
            self._pass_over_numbered_winds()
        if game.optional_columns:
            read = ", ".join([self.column, *(names[at] for at in chain(*self.others.values()))])
            lacks_board = "board" in game.optional_columns and not self.others
            rest = "for boards, pass --board-column" if lacks_board else "all else is as by default"
            self.report.notes.append(f"the columns read are {read}; {rest}")
        self.others |= players
        if isinstance(game, Equity):
            self._check_unread(game)

    def _first_batches(self) -> list[Batch]:
        """One at most, which stays in the source."""
        first = list(islice(filter(len, self.source.batches), 1))
        self.source.batches = chain(first, self.source.batches)
        return first

    def _check_unread(self, game: Equity) -> None:
        """Who has named the players has chosen, and gets only a note."""
        names, read = self.source.schema.names, {*chain(*self.others.values())}
        for batch, at in product(self._first_batches(), sorted({*range(len(names))} - read)):
            is_text = pl.Series(batch.columns[at][:0]).dtype == pl.String
            if is_text and (doubt := game.doubt_of(_texts(batch, [at]).drop_nulls())):
                if not self.job.column:
                    raise InputError(f"{file_name(self.job.input)}: '{names[at]:.40}' {doubt}")
                self.report.notes.append(f"'{names[at]:.40}' {doubt}")

    def _pass_over_streets(self) -> None:
        """`--board-column flop` asks about the flop, whatever came after it."""
        board = self.others["board"]
        if any(columns[0] in board for part, columns in self.others.items() if part != "board"):
            self.others = {"board": board} | {k: v for k, v in self.others.items() if k == "dead"}

    def _pass_over_numbered_winds(self) -> None:
        """The `seat` and `round` of a game's log are numbers, which do not tell the winds."""
        first = self._first_batches()
        for part in (part for part in self.game.default_winds if first and part in self.others):
            name = self.source.schema.names[self.others[part][0]]
            cells = _texts(first[0], self.others[part]).drop_nulls()
            are_numbers = len(cells) and not cells.cast(pl.Float64, strict=False).has_nulls()
            if are_numbers and headers.plain_name(name) == part:
                del self.others[part]
                self.report.notes.append(
                    f"the column {name!r} holds numbers, not winds; give those in {part}_wind"
                )

    def _refusal(self, row: int, hand: str, cause: str) -> InputError:
        place = f'{file_name(self.job.input)}, row {row}, column "{self.column}"'
        shown = "".join(letter if letter.isprintable() else " " for letter in hand[:200])
        advice = f"A hand looks like {self.game.example}. Fix the row, or pass --on-error keep."
        if cause.startswith("comes with a hold"):
            held = self.source.schema.names[self.others["held"][0]]
            place = f'{file_name(self.job.input)}, row {row}, column "{held}"'
            advice = (
                "A hold lists the cards kept, as in As Ks. Fix the row, or pass --on-error keep."
            )
        # With no header found, a first row that fails may be a header or hold more than a hand.
        if row == 1 and self.source.headerless and cause != MORE_THAN_A_HAND:
            advice += (
                " If it is a header, name the column with --column, or pass --header-row 1."
                " If it holds more than the hand, give the hand's fields, as in --column 1..14."
            )
        return InputError(f"{HandError(shown, cause, place)}. {advice}")

    def answered(self, batch: Batch) -> tuple[pl.Series, Others, pl.DataFrame]:
        """The hands, the other columns that the game reads, and its answers."""
        hands = _texts(batch, self.hands)
        others = {part: _texts(batch, positions) for part, positions in self.others.items()}
        mixed = _holds_more(self.game, hands if self.source.may_hold_more else hands.clear())
        answers = self.game.answer(hands.clone().scatter(mixed, None), others)
        answers = answers.with_columns(answers["error"].clone().scatter(mixed, MORE_THAN_A_HAND))
        bad = answers["error"].is_not_null().arg_true()
        if len(bad) and not self.job.keep_errors:
            raise self._refusal(batch.rows[bad[0]], hands[bad[0]], answers["error"][bad[0]])
        self.report.rows += len(batch)
        self.report.bad_hands += len(bad)
        self.report.missing_hands += hands.null_count()
        for part, wind in self.game.default_winds.items():
            lacking = hands.filter(others[part].is_null()) if part in others else hands
            self.report.assumed[f"the default {part} wind, {wind}, is used"] += lacking.count()
        return hands, others, answers

    def pieces(self, progress: Progress) -> Iterator[tuple[Batch, list[pa.Array]]]:
        before = 0.0
        for batch in filter(len, self.source.batches):
            after = self.source.share_read()
            step = self.game.batch_rows or len(batch)
            for start in range(0, len(batch), step):
                piece = batch.slice(start, step)
                yield piece, [column.rechunk().to_arrow() for column in self.answered(piece)[2]]
                part = (start + len(piece)) / len(batch)
                progress(self.report.rows, after and before + (after - before) * part)
            before = after or 0.0


@contextmanager
def _opened(game: Annotator, job: Job) -> Iterator[Annotation]:
    wanted = Wanted(
        job.column or None, game.usual_names, lambda lines: game.check(pl.Series(lines)).has_nulls()
    )
    with open_source(job.input, job.layout, wanted) as source:
        yield Annotation(game, job, source, wanted)


def annotate(game: Annotator, job: Job, progress: Progress = lambda rows, share: None) -> Report:
    """Write the job's input to its output, with the game's columns after the user's."""
    keep_off_inputs(job.output, [job.input])
    form = output_form(job.output, job.output_form)
    # Answering no hand checks the options and the tables before any reading.
    nothing = pl.Series([None], dtype=pl.String)
    game.answer(nothing, dict.fromkeys(job.others, nothing))
    with _opened(game, job) as annotation, open_output(job.output, job.tables) as out:
        keep_off_terminal(out, form)
        ours = game.answer(nothing, dict.fromkeys(annotation.others, nothing)).to_arrow().schema
        schema = _output_schema(annotation.source.schema, ours, form, annotation.report.notes)
        WRITERS[form](out, schema, annotation.pieces(progress))
    return annotation.report


def annotated_rows(game: Annotator, job: Job, *columns: str) -> tuple[pl.DataFrame, Report]:
    """`row`, `hand`, the job's other columns, and these of the game's, in memory."""
    texts = dict.fromkeys(["hand", *job.others, *columns], pl.String)
    frames = [pl.DataFrame(schema={"row": pl.Int64, **texts})]
    with _opened(game, job) as annotation:
        for batch in filter(len, annotation.source.batches):
            hands, others, answers = annotation.answered(batch)
            found = pl.DataFrame({"row": batch.rows, "hand": hands, **others})
            frames.append(found.hstack(answers.select(columns)))
    return pl.concat(frames), annotation.report
