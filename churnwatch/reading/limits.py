"""How much the reader takes on. Each limit is above what a large bank brings."""

from churnwatch.errors import Refused

FILE_BYTES = 20 * 10**9
UNPACKED_BYTES = 20 * 10**9
WORKBOOK_BYTES = 2 * 10**9  # unpacked; a sheet is held in memory whole
SHEET_CELLS = 50 * 10**6  # from A1 to the last used row and column
PARQUET_CELLS = 4 * 10**9
COLUMNS = 2_000
LINE_CHARACTERS = 10**6
ENCODING_BYTES = 500 * 10**6  # that are searched for the first accent
# Customer tables pack 3 to 20 times. The ratio refuses a runaway archive long before its size would.
PACKING_RATIO = 200
RATIO_APPLIES_FROM = 100 * 10**6


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise Refused(f"it has {count:,} columns, and the limit is {COLUMNS:,}. Export fewer columns.")


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Refused(
            f"it is larger than the limit of {FILE_BYTES / 1e9:g} GB. Export fewer columns, or use Parquet."
        )


def check_unpacked(unpacked: int, packed: int, *, workbook: bool = False) -> None:
    limit = WORKBOOK_BYTES if workbook else UNPACKED_BYTES
    if unpacked > limit:
        raise Refused(f"it unpacks to more than the limit of {limit / 1e9:g} GB. Export it as Parquet.")
    if unpacked > max(RATIO_APPLIES_FROM, packed * PACKING_RATIO):
        raise Refused(
            f"it unpacks to more than the limit of {PACKING_RATIO} times its size. "
            "If it really is a table, supply it unpacked, as CSV."
        )
