"""An answer that is some facts and a table, for a person or for a program."""

from collections.abc import Mapping, Sequence

from handtables.cli.common import data_stdout, note, print_rows
from handtables.support.json_text import json_text
from handtables.support.printing import Format, Row, markdown_text, printable

Facts = Mapping[str, object]

FOR_PEOPLE = (Format.TABLE, Format.MARKDOWN)


def fact_lines(facts: Facts, form: Format) -> str:
    texts = {k: f"{v:.8f}" if isinstance(v, float) else v for k, v in facts.items()}
    lines = [printable(f"{name.replace('_', ' ')}: {text}") for name, text in texts.items()]
    return "\n".join(f"- {markdown_text(x)}" if form is Format.MARKDOWN else x for x in lines)


def print_facts(facts: Facts, form: Format) -> None:
    if form is Format.JSON:
        print(json_text(facts), file=data_stdout())
    elif form is Format.CSV:
        print_rows(list(facts), [list(facts.values())], form)
    else:
        print(fact_lines(facts, form))


def report(
    before: Facts,
    name: str,
    columns: Sequence[str],
    rows: Sequence[Row],
    after: Facts,
    form: Format,
) -> None:
    """JSON is one object. CSV is the rows alone, and the facts go to standard error."""
    if form is Format.JSON:
        listed = [dict(zip(columns, row, strict=True)) for row in rows]
        print_facts({**before, **after, name: listed}, form)
    elif form is Format.CSV:
        print_rows(columns, rows, form)
        note(fact_lines({**before, **after}, form))
    else:
        print(fact_lines(before, form), end="\n\n")
        print_rows(columns, rows, form)
        if after:
            print("\n" + fact_lines(after, form))
