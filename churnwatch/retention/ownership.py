"""Which list files Churnwatch wrote and nobody has changed. It deletes or replaces no other."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from churnwatch.files import file_hash, fingerprint
from churnwatch.store.ledger import Ledger
from churnwatch.store.lists import HandedOut, Listed, ListFilesWritten

GENERATED_NAME = re.compile(r"(call_list(_[\w-]+)?|taken_off)\.(csv|xlsx)")


@dataclass(frozen=True)
class OwnedFiles:
    """The files of one date's list, by name and content: a copy under another name is a person's."""

    ledger: Ledger
    as_of: date

    def __contains__(self, path: Path) -> bool:
        if not path.is_file():
            return False
        sha256 = file_hash(path)
        return (fingerprint(path.name), sha256) in self._signatures or self._is_unrecorded(path, sha256)

    def record(self, sources: Mapping[Path, Path]) -> None:
        """Record each target with its source's content. Call it before writing, so a kill orphans no file."""
        hashes = {fingerprint(target.name): file_hash(source) for target, source in sources.items()}
        if hashes.items() - self._signatures:
            self.ledger.add(ListFilesWritten(as_of=self.as_of, hashes=hashes))
            self._signatures.update(hashes.items())

    @cached_property
    def _signatures(self) -> set[tuple[str, str]]:
        entries = self.ledger.all(ListFilesWritten, as_of=self.as_of)
        return {signature for entry in entries for signature in entry.hashes.items()}

    def _is_unrecorded(self, path: Path, sha256: str) -> bool:
        """Recognize the files of release 0.2.0, which recorded no names, and 0.1.0, which kept no hash."""
        if not GENERATED_NAME.fullmatch(path.name):
            return False
        if any(sha256 in export.hashes for export in self.ledger.all(HandedOut, as_of=self.as_of)):
            return True
        lists = [listed for listed in self.ledger.all(Listed, as_of=self.as_of) if listed.content is None]
        return any(int(path.stat().st_mtime) <= listed.at.timestamp() for listed in lists)


def load_written_hashes(ledger: Ledger) -> set[str]:
    """Return the hash of every list file that Churnwatch has written, for any date."""
    hashes = {sha256 for entry in ledger.all(ListFilesWritten) for sha256 in entry.hashes.values()}
    return hashes.union(*(export.hashes for export in ledger.all(HandedOut)))
