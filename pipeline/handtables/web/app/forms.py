"""A page's fields as they were typed, with the answers and errors that they bring."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from handtables.errors import InputError, TablesError
from handtables.web.app.questions import QUESTIONS
from handtables.web.app.reviews import Reviews

# Where an error stands that is no field's.
ANSWER = "answer"


@dataclass
class Form:
    typed: Mapping[str, str]
    tables: str
    reviews: Reviews
    shown: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    commands: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        return self.typed.get(name, "").strip()

    def filled(self, *names: str) -> dict[str, Any]:
        return {name: self[name] for name in names if self[name]}

    @contextmanager
    def trying(self, usual: str, *others: str) -> Iterator[None]:
        """An error goes to the field that its message names first, or else to the usual one."""
        try:
            yield
        except TablesError as error:
            self.errors[ANSWER] = str(error)
        except InputError as error:
            named = (word for word in re.findall(r"\w+", str(error)) if word in (usual, *others))
            self.errors.setdefault(next(named, usual), str(error))

    def ask(self, name: str, **more: Any) -> Any:
        """With the fields that are named like its arguments."""
        question = QUESTIONS[name]
        arguments = question.read(self.filled(*question.model.model_fields) | more)
        answer = question.ask(arguments, self.tables)
        self.commands += [question.typed(arguments)] * bool(question.command)
        return answer
