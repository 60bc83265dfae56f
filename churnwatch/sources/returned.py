"""The columns that advisers fill in. By them a list that comes back is known, whatever its name."""

from contextlib import suppress
from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.settings.input import InputSettings

REACHED, OFFER, OUTCOME, DO_NOT_CALL = "reached", "offer", "outcome", "do_not_call_again"
LIST_DATE = "list_date"
RETURNED_COLUMNS = (REACHED, OFFER, OUTCOME, DO_NOT_CALL, LIST_DATE)
# A list that was filled in has one column of each. Its CSV file has no list_date.
LIST_MARKERS = (LIST_DATE, "expected_gain")
ENTRY_MARKERS = (REACHED, DO_NOT_CALL)
LARGEST_BYTES = 10 * 2**20  # anything larger is an extract, and slow to open


def returned_sheets(path: Path, settings: InputSettings) -> list[InputSettings]:
    """How to read each sheet that is a list."""
    from churnwatch.reading import fold, read_headers, sheet_readings

    if path.is_dir() or path.stat().st_size > LARGEST_BYTES:
        return []
    found = []
    with suppress(Refused):
        for reading in sheet_readings(path, settings):
            with suppress(Refused):
                headers = set(map(fold, read_headers(path, reading)))
                if all(headers.intersection(map(fold, names)) for names in (LIST_MARKERS, ENTRY_MARKERS)):
                    found.append(reading)
    return found
