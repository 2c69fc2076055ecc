"""What the users' programs share. They run as scripts, on an old release or on today's code."""

import json
import subprocess
import sys

import polars as pl

import handtables

KEYS = ("game", "round", "seat", "step", "key", "turn")


def summary(frame):
    """A hash for each column, since a release may add some. It ties the values to their keys."""
    keys = [name for name in KEYS if name in frame.columns]
    rows = (pl.struct(*keys, value=name).hash(1).sum().alias(name) for name in frame.columns)
    return {"rows": frame.height, "columns": frame.select(rows).row(0, named=True)}


def command(words):
    text = subprocess.check_output([sys.executable, "-m", "handtables", *words.split()], text=True)
    return list(map(json.loads, text.splitlines())) if "jsonl" in words else json.loads(text)


def report(answers):
    """Print the answers as JSON, with a summary of each table that the command line names."""
    tables = {name: summary(handtables.scan(name).collect()) for name in sys.argv[1:]}
    print(json.dumps({"package": handtables.__file__, "answers": answers | tables}))
