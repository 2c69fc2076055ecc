"""The logs command: import, verify, forget, measure, fit, convert and review."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cli.common import OnError, Tables, note, remark, say, standard_or, status
from handtables.cli.convert import convert
from handtables.cli.folder import print_findings
from handtables.cli.review import review
from handtables.errors import InputError, TablesError
from handtables.store.folder import folder_path
from handtables.support.printing import counted

if TYPE_CHECKING:
    from handtables.advice.model import Model
    from handtables.logs.folder import LogsFolder
    from handtables.store.locking import Progress

Imported = Annotated[Path, typer.Argument(metavar="DIR", help="What `logs import` wrote.")]
ModelFile = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="The text file to write.")
]
Comments = Annotated[
    list[str] | None, typer.Option("--comment", metavar="TEXT", help="A line for its head.")
]

commands = typer.Typer()
logs = typer.Typer(no_args_is_help=True)
commands.add_typer(
    logs,
    name="logs",
    help="Game logs of mjai and Tenhou.\n\nExample: handtables logs import logs/ -o games",
)


@logs.command("import")
def import_(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Logs, folders, archives or SQLite collections."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to add the games to.")
    ],
    on_error: Annotated[
        OnError, typer.Option(case_sensitive=False, help="At a broken log: stop, or list it.")
    ] = OnError.STOP,
    tables: Tables = None,
) -> None:
    """Replay logs into Parquet tables, for `query --logs`. Only new games are added.

    Example: handtables logs import logs/ 2024.zip -o games
    """
    from handtables.logs.folder import LogsFolder
    from handtables.logs.importing import import_logs
    from handtables.logs.intake import Intake

    def on_broken(source: str, fault: str) -> bool:
        if on_error is OnError.KEEP:
            note(f"broken: {source}: {fault}")
        else:
            faults.append(f"{source}: {fault}")
        return not faults

    faults: list[str] = []
    intake = Intake(folder_path(tables), on_broken)
    folder = LogsFolder.locate(output)
    with status(plain=True) as progress:
        import_logs(paths, folder, intake, progress)
    for text in intake.remarks():
        remark(text)
    for problem in folder.missing().values():
        remark(f"{problem}. {folder.way_out}")
    added = f"Added {counted(intake.new, 'game')} to {output}"
    if faults:
        raise InputError(f"{faults[0]}. {added} before it. To go on, pass --on-error keep.")
    if not (intake.new or intake.upgraded or intake.repeated or intake.broken):
        raise InputError(f"found no game in {', '.join(map(str, paths[:3]))}")
    besides = {
        "upgraded": intake.upgraded,
        "already there": intake.repeated,
        "unfinished, and kept": intake.stopped_early,
        "broken, and left out": intake.broken,
    }
    say("; ".join([added, *(f"{n:,} {what}" for what, n in besides.items() if n)]) + ".")
    if intake.disputed_wins:
        wins = counted(intake.disputed_wins, "win")
        remark(f"the scorer gives other points than the log for {wins}; see wins.agrees")


@logs.command()
def verify(
    folder: Imported,
    tables: Tables = None,
) -> None:
    """Check every byte of a folder of imported logs, and name each damaged or missing file.

    Example: handtables logs verify games
    """
    from handtables.logs.folder import LogsFolder

    checked = LogsFolder.locate(folder)
    if faults := print_findings(checked.verify()):
        raise TablesError(f"{folder} has {faults}. Remove any damaged part. {checked.way_out}")
    if not checked.lists_its_parts:
        remark(f"{folder} has no list of its parts until its next import, so one may be missing")


@logs.command()
def forget(
    folder: Imported,
    tables: Tables = None,
) -> None:
    """Do without the missing parts of a folder of imported logs, so that it answers again.

    Example: handtables logs forget games
    """
    from handtables.logs.folder import LogsFolder

    with status(plain=True) as progress:
        missing = LogsFolder.locate(folder).forget_missing(progress)
    for problem in missing:
        remark(problem)
    say(f"Forgot {counted(len(missing), 'part')} of {folder}.")


def _write_model(
    folder: Path,
    output: Path,
    tables: Path | None,
    make: "Callable[[LogsFolder, Progress], tuple[Model, list[str]]]",
) -> None:
    """`make` gives the model and its comments."""
    from handtables.advice.model_text import written
    from handtables.logs.folder import LogsFolder
    from handtables.store.outputs import keep_off_inputs, open_output

    source, target = LogsFolder.locate(folder), standard_or(output)
    keep_off_inputs(target, [source.manifest, *source.path.glob("*/[0-9]*/*")])
    with open_output(target, tables) as out, status(plain=True) as progress:
        model, comments = make(source, progress)
        out.write(written(model, comments).encode(errors="replace"))
    if target:
        games = (f"{each.games:,} games of {n} players" for n, each in model.measured.items())
        say(f"Wrote {output}, from {' and '.join(games)}.")


@logs.command()
def measure(
    folder: Imported, output: ModelFile, comments: Comments = None, tables: Tables = None
) -> None:
    """Measure how the players of imported games wait, call and win, for `--opponents FILE`.

    Example: handtables logs measure games -o opponents.txt
    """
    from handtables.advice.model import Model
    from handtables.logs import measuring

    def make(source: "LogsFolder", progress: "Progress") -> tuple[Model, list[str]]:
        parts = measuring.games_in(source, progress)
        measured, _ = measuring.measure(parts, str(source.path), folder_path(tables), remark)
        return Model(measured), comments or []

    _write_model(folder, output, tables, make)


@logs.command()
def fit(
    folder: Imported,
    output: ModelFile,
    start: Annotated[
        str | None,
        typer.Option(metavar="FILE|none", help="The model to go on from. Default: ours."),
    ] = None,
    decisions: Annotated[
        int, typer.Option(min=100, max=2_000_000, help="About how many discards are fitted to.")
    ] = 100_000,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter, and do not fit it."),
    ] = None,
    comments: Comments = None,
    tables: Tables = None,
) -> None:
    """Measure imported games and fit the advice to them, for `--opponents` and `handtables@FILE`.

    Example: handtables logs fit games -o model.txt
    """
    from handtables.advice.model import Model
    from handtables.advice.parameters import STARTS, read_changes
    from handtables.logs.fitting import fitted_to
    from handtables.mahjong.models import model_in

    kept = read_changes(changes or [])
    first = Model({}, STARTS) if start and start.lower() == "none" else model_in(start)

    def make(source: "LogsFolder", progress: "Progress") -> tuple[Model, list[str]]:
        model, errors = fitted_to(
            source, first, decisions, kept, folder_path(tables), progress, remark
        )
        told = ", ".join(f"{name} {error:.2g}" for name, error in errors.items())
        return model, [*(comments or []), f"Standard errors: {told}."]

    _write_model(folder, output, tables, make)


logs.command()(convert)
logs.command()(review)
