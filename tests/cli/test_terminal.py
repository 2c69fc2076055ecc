"""A user's text never commands the terminal, and data for a program stays exact."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from handtables.cli.common import note, say

TITLE = "\x1b]0;title\x07\x9b"
SHOWN = r"\x1b]0;title\x07\x9b"
ROWS = f"id,hand\n{TITLE},AsKsQsJsTs\n"


def on_terminal(words, folder):
    ours, theirs = pty.openpty()
    command, shown = [sys.executable, "-m", "handtables", *words], b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, cwd=folder):
        os.close(theirs)
        with suppress(OSError):
            while data := os.read(ours, 4096):
                shown += data
    os.close(ours)
    return shown.decode()


@pytest.mark.parametrize(
    "words",
    [
        ["annotate", "poker", "hands.csv"],
        ["annotate", "poker", f"{TITLE}.csv"],
        ["annotate", "poker", "hands.csv", TITLE],
        ["logs", "import", f"{TITLE}.xml", "-o", "games"],
        ["query", "FROM 'hands.csv'", "--format", "csv"],
        ["query", "FROM 'hands.csv'", "--format", "csv", "-o", "/dev/stdout"],
    ],
    ids=range(6),
)
def test_a_terminal_is_shown_escapes(words, tmp_path):
    (tmp_path / "hands.csv").write_text(ROWS)
    (tmp_path / f"{TITLE}.xml").write_text("<mjloggm")
    shown = on_terminal(words, tmp_path)
    assert SHOWN in shown
    assert "\x1b]" not in shown and "\x9b" not in shown


def test_a_workbook_is_not_shown_on_a_terminal(tmp_path):
    assert "Name a file with -o" in on_terminal(["query", "SELECT 1", "--format", "xlsx"], tmp_path)


def test_a_pipe_gets_the_cells_as_they_are(cli):
    assert TITLE in cli("annotate", "poker", input=ROWS).stdout


def test_messages_are_escaped_wherever_they_go(capsys):
    say(TITLE)
    note(TITLE)
    assert capsys.readouterr() == (SHOWN + "\n", SHOWN + "\n")
