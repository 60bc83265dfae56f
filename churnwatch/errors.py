"""The errors that a user is meant to read."""

import os
import sqlite3
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

DEBUG = "CHURNWATCH_DEBUG"


class Refused(Exception):
    """Input or settings that can't be used. The message gives the cause and the cure.

    Messages reach logs, Prefect's database and emails, so they name files, columns, line numbers and
    counts, and never a customer's values.
    """


class Undecided(Refused):
    """The data can't settle something that one setting would. `init` asks for it."""

    def __init__(
        self, message: str, setting: str = "", choices: Sequence[str] = (), *, several: bool = False
    ) -> None:
        super().__init__(message)
        self.setting, self.choices, self.several = setting, list(choices), several


class Failed(Exception):
    """Something went wrong that is not the input's fault. The message is as safe to keep as a refusal's."""


def safely_worded(error: BaseException) -> Refused | Failed:
    """Any library's error may quote the data that it choked on, so only its type and its place are kept."""
    if isinstance(error, Refused | Failed):
        return type(error)(str(error))
    if isinstance(error, OSError) and error.errno:
        return Failed(f"{os.strerror(error.errno)}{f': {error.filename}' if error.filename else ''}.")
    if isinstance(error, sqlite3.Error):
        return Failed(f"The ledger can't be used: {error}.")
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    place = " > ".join(f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames)
    return Failed(
        f"Unexpected {type(error).__name__} at {place}. Its text is withheld, since it may quote customer "
        f"data; set {DEBUG}=1 to see it."
    )


@contextmanager
def discreetly() -> Iterator[None]:
    """Let only safely worded errors out, with nothing chained to them."""
    try:
        yield
    except Exception as error:
        if os.environ.get(DEBUG):
            raise
        raise safely_worded(error) from None
