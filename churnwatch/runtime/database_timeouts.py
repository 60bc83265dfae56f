"""The timeouts in effect for database access. It imports no driver, since most runs fetch nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from churnwatch.errors import Refused
from churnwatch.settings.operation import ComputeSettings

_SETTINGS: ContextVar[ComputeSettings] = ContextVar("database_timeouts")


class DatabaseTimeoutError(Refused):
    """A database did not release a lock, or did not answer, in time."""


@contextmanager
def apply_timeouts(settings: ComputeSettings) -> Iterator[None]:
    """Apply the timeouts of `settings` to all database access in the block."""
    token = _SETTINGS.set(settings)
    try:
        yield
    finally:
        _SETTINGS.reset(token)


def get_timeouts() -> ComputeSettings:
    """Return the settings that `apply_timeouts` was given, or the defaults."""
    return _SETTINGS.get(ComputeSettings())
