"""The errors that users see. Each message names the place, the cause and the way out."""


class HandtablesError(Exception):
    """Any refusal by handtables."""


class InputError(HandtablesError, ValueError):
    """A bad hand, file, pay table or argument."""


class UnfitError(InputError):
    """A model or a placement for another number of players, with which no such game can go on."""


class TablesError(HandtablesError):
    """The tables folder is missing, damaged, busy or of another format."""


class PaytableWarning(UserWarning):
    """A pay table that can be priced, but is unlikely to be what was meant."""


class LogWarning(UserWarning):
    """A file that was skipped among logs, or something that was assumed of one."""


class HandError(InputError):
    """A bad mahjong or poker hand. `cause` completes a sentence that starts with the hand."""

    def __init__(self, hand: str, cause: str, place: str = "") -> None:
        super().__init__(hand, cause, place)
        self.hand, self.cause, self.place = hand, cause, place

    def __str__(self) -> str:
        shown = self.hand if len(self.hand) <= 120 else self.hand[:120] + "..."
        sentence = f"'{shown}' {self.cause}"
        return f"{self.place}: {sentence}" if self.place else sentence

    def at(self, place: str) -> "HandError":
        return HandError(self.hand, self.cause, place)


def require_text(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be one string here, not a {type(value).__name__}")
