"""The command logs convert."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from handtables.cli.common import OnError, Tables, note, remark, say, status
from handtables.errors import InputError
from handtables.store.folder import folder_path, typed_path
from handtables.support.printing import counted

LONGEST_STEM = 50
BATCH_MOVES = 50_000


class To(StrEnum):
    MJAI = "mjai"
    TENHOU = "tenhou"


def _name(source: str, game: str) -> str:
    """After the log that it came from, with its id."""
    stem = re.sub(r"[^\w-]", "_", Path(source).name.partition(".")[0].removesuffix(game))
    return f"{stem[:LONGEST_STEM].strip('_-')}-{game}".lstrip("-")


def convert(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Logs, folders, archives or SQLite collections."),
    ],
    to: Annotated[To, typer.Option(case_sensitive=False, help="tenhou is its viewer's JSON.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="It gets a file for each game.")
    ],
    on_error: Annotated[
        OnError,
        typer.Option(case_sensitive=False, help="At a game that fails: stop, or list it."),
    ] = OnError.STOP,
    tables: Tables = None,
) -> None:
    """Write logs as mjai or as Tenhou's JSON, for the viewers that read those.

    Example: handtables logs convert match --to tenhou -o for_viewing
    """
    from handtables.logs.converting.checking import TARGETS, converted
    from handtables.logs.decoding import read_all
    from handtables.logs.given import logs_of
    from handtables.logs.intake import Intake
    from handtables.store.outputs import keep_off_inputs, keep_off_tables, open_output

    def refuse(source: str, fault: str) -> bool:
        if on_error is OnError.STOP:
            raise InputError(f"{source}: {fault}. To go on, pass --on-error keep.")
        left_out.append(source)
        note(f"left out: {source}: {fault}")
        return True

    target, folder, left_out, written = TARGETS[to], typed_path(output), list[str](), 0
    intake = Intake(folder_path(tables), refuse)
    with status() as progress:
        for batch in intake.batches((read_all([log]) for log in logs_of(paths)), BATCH_MOVES):
            for game, text, fault in converted(batch.games, target, intake.folder):
                if fault:
                    refuse(f"{game.source}, game {game.id}", fault)
                    continue
                file = folder / f"{_name(game.source, game.id)}{target.suffix}"
                keep_off_inputs(file, [Path(game.source)])
                keep_off_tables(file, tables)
                folder.mkdir(parents=True, exist_ok=True)
                with open_output(file, tables) as out:
                    out.write(text.encode())
                written += 1
            progress(counted(written, "game"))
    for text in intake.remarks():
        remark(text)
    if not (written or left_out):
        raise InputError(f"found no game in {', '.join(map(str, paths[:3]))}")
    besides = {"repeated": intake.repeated, "left out": len(left_out)}
    told = [f"{count:,} {what}" for what, count in besides.items() if count]
    say("; ".join([f"Wrote {counted(written, 'game')} to {output}", *told]) + ".")
