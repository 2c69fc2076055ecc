"""The `handtables` command. Commands import their libraries when they run, so help is quick."""

import atexit
import gc
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Annotated

import typer

from handtables import __version__
from handtables.cli import (
    advise,
    annotate,
    bankroll,
    catalog,
    danger,
    discard,
    equity,
    export,
    folder,
    large_tables,
    logs,
    mahjong,
    paytable,
    play,
    plot,
    poker,
    query,
    score,
    serve,
    strategy,
    tablebase,
    tournaments,
)
from handtables.cli.common import Tables, note
from handtables.cli.repeats import keep_repeats
from handtables.cli.stopping import stoppable
from handtables.errors import HandtablesError, PaytableWarning
from handtables.store.folder import ENVIRONMENT_VARIABLE
from handtables.support.printing import for_terminal, printable

app = typer.Typer(
    help="Exact lookup tables for mahjong and poker. Start with `handtables build`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

MAHJONG = (advise, danger, discard, mahjong, score, tablebase, logs, play)
POKER = (poker, equity, tournaments, large_tables, paytable, strategy, bankroll)
for module in (folder, serve, catalog, query, *MAHJONG, *POKER, annotate, export, plot):
    app.add_typer(module.commands)
keep_repeats(app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"handtables {__version__}")
        raise typer.Exit


@app.callback()
def options(
    tables: Tables = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    if tables:
        os.environ[ENVIRONMENT_VARIABLE] = str(tables)


def _print_once(printed: set[str]) -> Callable[..., None]:
    def show(message: object, *_: object) -> None:
        if str(message) not in printed:
            printed.add(str(message))
            note(f"warning: {message}")

    return show


def main() -> None:
    # Imports make many objects and no garbage. Searching them costs a tenth of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # A terminal that cannot show a character gets its escape, not a traceback.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            with (
                stoppable(),
                warnings.catch_warnings(),
                redirect_stdout(for_terminal(sys.stdout)),
                redirect_stderr(for_terminal(sys.stderr)),
            ):
                warnings.showwarning = _print_once(set())
                warnings.simplefilter("always", PaytableWarning)
                app(prog_name="handtables")
        finally:
            sys.stdout.flush()
    except HandtablesError as error:
        sys.exit(printable(f"error: {error}"))
    except OSError as error:
        # Whatever is still buffered must not be tried again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(0)
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(printable(f"error: {place}{error.strerror or error}"))
