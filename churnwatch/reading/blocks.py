"""A text file as a series of blocks of whole rows, so that no more than one is in memory."""

import io
from collections.abc import Iterator
from typing import IO

import chardet

from churnwatch.errors import Refused
from churnwatch.reading import limits
from churnwatch.reading.layout import HEAD_ROWS
from churnwatch.reading.raw import incomplete

BLOCK = 8 * 2**20
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


def as_unicode(stream: IO[bytes], size: int, code_page: str) -> IO[str]:
    """Unicode shows in the bytes. A code page doesn't, in a table of figures, so that is a setting."""
    found = chardet.detect(
        stream.read(size), max_bytes=size, include_encodings=_UNICODE, no_match_encoding=None
    )
    stream.seek(0)
    return io.TextIOWrapper(stream, found["encoding"] or code_page)


def read_blocks(text: IO[str]) -> Iterator[tuple[str, bool]]:
    """Each block, and whether it is the last. The first and the last are short: the head and the foot."""
    held = head = _whole_rows(text, "".join(_line(text) for _ in range(HEAD_ROWS - 1)))
    while block := _whole_rows(text, text.read(BLOCK)):
        if len(block) < BLOCK and block.count("\n") < HEAD_ROWS:
            held += block
        else:
            yield held, False
            held = block
    cut = 0 if held.startswith(head) else _start_of_last_rows(held)
    if cut:
        yield held[:cut], False
    yield held[cut:].rstrip("\x1a"), True


def _line(text: IO[str]) -> str:
    line = text.readline(limits.LINE_CHARACTERS)
    if len(line) == limits.LINE_CHARACTERS and not line.endswith("\0"):
        raise Refused(
            f"it has a line longer than the limit of {limits.LINE_CHARACTERS:,} characters. "
            "Export it as a table, with one customer a line."
        )
    return line


def _whole_rows(text: IO[str], block: str) -> str:
    """The block up to the end of its last row, which may have line breaks inside quotes."""
    block += _line(text)
    if block.endswith("\0\0"):
        raise incomplete("part of it is still zero bytes")
    lines, quotes = [block], block.count('"') if '"' in block else 0
    while quotes % 2 and len(lines) < HEAD_ROWS and (line := _line(text)):
        lines.append(line)
        quotes += line.count('"')
    return "".join(lines)


def _start_of_last_rows(block: str) -> int:
    cut = len(block.rstrip())
    for lines in range(1, 2 * HEAD_ROWS):
        cut = block.rfind("\n", 0, max(cut - 1, 0)) + 1
        if lines >= HEAD_ROWS and not block.count('"', cut) % 2:
            break
    return cut
