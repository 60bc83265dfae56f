"""Column names as words, to match them and to show them to people."""

import re

from churnwatch.event_names import EVENT_PREFIX, EventFeature

SPELLED_OUT = {
    "acct": "account",
    "amt": "amount",
    "avg": "average",
    "bal": "balance",
    "chng": "change",
    "cnt": "count",
    "cr": "credit",
    "ct": "count",
    "mon": "months",
    "num": "number",
    "trans": "transaction",
    "txn": "transaction",
}


def words(column: str) -> list[str]:
    """Split a name however it is joined.

    >>> words("customerID"), words("Months_on_book"), words("Größe2")
    (['customer', 'id'], ['months', 'on', 'book'], ['größe2'])
    """
    spaced = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", column.replace("İ", "I"))
    return re.findall(r"[^\W_]+", spaced.lower())


def plain_name(column: str) -> str:
    """A column or a derived feature in the words of a sentence.

    >>> plain_name("NumOfProducts")
    'number of products'
    >>> plain_name("trend:3:Total_Trans_Amt")
    'change in total transaction amount over 3 months'
    """
    if column.startswith(EVENT_PREFIX):
        return EventFeature.named(column).title
    match column.split(":", 2):
        case ["trend", months, name] if months.isdigit():
            return f"change in {plain_name(name)} over {count(int(months), 'month')}"
        case ["macro", series]:
            return f"change in {series} since joining"
        case ["ratio", name]:
            return plain_name(name)
    if not re.fullmatch(r"[\w .-]+", column):
        return column  # its signs may carry meaning
    return " ".join(SPELLED_OUT.get(word, word) for word in words(column)) or column


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
