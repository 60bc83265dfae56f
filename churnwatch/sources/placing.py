"""What kind of file something in the inbox is. Its name and its header must agree."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from churnwatch.dates import DATE_IN_NAME
from churnwatch.errors import Refused
from churnwatch.settings.input import InputSettings
from churnwatch.vocabulary import means, mentions
from churnwatch.wording import words

FileKind = Literal["extract", "closures", "do_not_contact", "contacts"]


def kind_of(name: str) -> FileKind:
    """By the name alone.

    >>> [kind_of(name) for name in ("Opt-outs 2026-03.csv", "contacts_2026-03.csv", "contact_centre.csv")]
    ['do_not_contact', 'contacts', 'extract']
    """
    title = title_of(name)
    if _starts(name, "extract"):
        return "extract"
    if _starts(name, "donotcontact") or mentions(title, "opt_out_file"):
        return "do_not_contact"
    if _starts(name, "closure") or means(title, "closures_file"):
        return "closures"
    return "contacts" if _starts(name, "contacts") or means(title, "contacts_file") else "extract"


def title_of(name: str) -> str:
    """What one month's name has in common with the next's.

    >>> title_of("Customers_2026.03.31 (2).csv.gz")
    'customers'
    """
    return " ".join(words(re.sub(r"\(\d+\)", "", DATE_IN_NAME.sub(" ", name)).partition(".")[0]))


def disagreement(path: Path, inputs: Sequence[str], settings: InputSettings) -> str:
    """Why the file's header doesn't fit its name; empty if it does. `inputs` are an extract's columns."""
    kind = kind_of(path.name)
    # Such a list may well be exported with all of its customers' columns.
    if not inputs or kind == "closures" or _starts(path.name, "donotcontact"):
        return ""

    from churnwatch.reading import fold, read_headers

    try:
        headers = set(map(fold, read_headers(path, settings)))
    except Refused as refusal:
        return f"It can't be read: {str(refusal).removeprefix(f'{path.name}: ')}" if kind == "extract" else ""
    has_inputs = 2 * sum(fold(column) in headers for column in inputs) > len(inputs)
    if has_inputs == (kind == "extract"):
        return ""
    if has_inputs:
        return "It has an extract's columns, but the name of another kind of file."
    return "It lacks most of an extract's columns, and its name says nothing else."


def _starts(name: str, prefix: str) -> bool:
    return "".join(words(name)).startswith(prefix)
