"""Which of a file's columns the caller means, and what each is called in the frame."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from churnwatch.reading.limits import check_columns
from churnwatch.reading.raw import Kind, Raw
from churnwatch.reading.spelling import fold, tidy


@dataclass(frozen=True)
class Wanted:
    kinds: Mapping[str, Kind]
    others: bool
    header_only: bool = False
    aliases: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.kinds:
            names.setdefault(fold(name), []).append(name)
        return names

    @cached_property
    def _aliased(self) -> dict[str, str]:
        """Either of a pair stands for the other, since an older model may want the name that was given up."""
        pairs = [*self.aliases.items(), *((name, header) for header, name in self.aliases.items())]
        return {fold(header): wanted for header, name in pairs for wanted in self._folded.get(fold(name), [])}

    @property
    def only_key(self) -> str | None:
        keys = [name for name, kind in self.kinds.items() if kind == "key"]
        return keys[0] if len(keys) == 1 else None

    def found_in(self, row: Iterable[str]) -> int:
        return len((self._folded.keys() | self._aliased.keys()) & set(map(fold, row))) if self.kinds else 0

    def select(self, header: list[str]) -> Raw:
        """An empty table for this header, with a place for each column to load."""
        check_columns(len(header))
        spelled = [tidy(cell) for cell in header]
        names = [self._name(cell, spelled) or f"column {place + 1}" for place, cell in enumerate(spelled)]
        load = [place for place, name in enumerate(names) if self.others or name in self.kinds]
        # One column is always read, so that the frame has the file's number of rows.
        return Raw(spelled, names, {place: [] for place in load or [0]}, Counter())

    def _name(self, cell: str, header: list[str]) -> str:
        """An exact spelling wins, so that "Fee" and "Fee %" can stand side by side."""
        if cell in self.kinds or not cell:
            return cell
        free = [name for name in self._folded.get(fold(cell), []) if name not in header]
        if len(free) > 1:
            free = [name for name in free if _signs(name) == _signs(cell)]
        if len(free) == 1:
            return free[0]
        alias = self._aliased.get(fold(cell))
        return alias if alias and fold(alias) not in map(fold, header) else cell


def _signs(name: str) -> list[str]:
    return [sign for sign in name if not sign.isalnum() and sign not in " _"]
