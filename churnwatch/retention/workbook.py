"""The call list as an Excel workbook, with its notes and assumptions on a second sheet."""

import math
from collections.abc import Sequence
from datetime import date, datetime
from numbers import Real
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_range_abs
from xlsxwriter.worksheet import Worksheet

from churnwatch.retention.call_list import PLANNED_OFFER
from churnwatch.retention.form import CHOICES_SHEET, FILLED_IN, INSTRUCTIONS, NOTES_SHEET, YES_OR_NO, Form

NAVY = "#1F3A5F"
TIER_COLOURS = {"high": "#F8D7DA", "medium": "#FFF3CD"}
WIDEST_COLUMN = 48
NOTES_WIDTH = 120
CHOICE_WIDTH = 12
TO_FILL_IN = {"bg_color": "#EAF3FC", "left": 1, "left_color": "#DDDDDD"}


class Heading(NamedTuple):
    number_format: str
    meaning: str


HEADINGS = {
    "rank": Heading("0", "Call in this order."),
    "churn_probability": Heading("0%", "The chance that the customer leaves if nobody calls."),
    "risk_tier": Heading("@", "That chance in a word. A valuable customer can be worth a call at low risk."),
    "customer_value": Heading("#,##0", "What keeping the customer is worth."),
    "value_at_risk": Heading("#,##0", "The chance of leaving × the customer's value."),
    "expected_gain": Heading("#,##0", "What a call brings on average, after its cost."),
    "reason_1": Heading(
        "@", "What raised the score most. A reason is a pattern in the data, not a proven cause."
    ),
    PLANNED_OFFER: Heading("@", "Make this offer. It was drawn by lot, so that the offers can be compared."),
}


def write_workbook(
    call_list: pd.DataFrame,
    path: Path,
    *,
    as_of: date,
    notes: Sequence[str],
    assumptions: Sequence[str],
    simulated: bool = False,
    form: Form | None = None,
) -> None:
    title = f"{'Simulated call' if simulated else 'Call'} list for {as_of}"
    # In memory, because by default the customers' rows would pass through the system's temporary folder.
    with Workbook(path, {"in_memory": True, "remove_timezone": True}) as book:
        book.set_properties({"title": title, "created": datetime(as_of.year, as_of.month, as_of.day)})
        sheet = book.add_worksheet("Simulated calls" if simulated else "Calls")
        table = form.added_to(call_list, as_of) if form else call_list
        _write_calls(book, sheet, table, title)
        meanings = [f"{column}: {heading.meaning}" for column, heading in HEADINGS.items() if column in table]
        sections = {"This list": notes, "After each call": INSTRUCTIONS if form else ()}
        _write_notes(book, title, sections | {"Assumptions": assumptions, "Columns": meanings})
        if form:
            _offer_choices(book, sheet, table, form.choices)


def _write_calls(book: Workbook, sheet: Worksheet, call_list: pd.DataFrame, title: str) -> None:
    banner = {"bold": True, "font_color": "white", "bg_color": NAVY, "valign": "vcenter"}
    for place, (name, column) in enumerate(call_list.items()):
        is_number = pd.api.types.is_numeric_dtype(column)
        # The wider indent keeps a heading clear of its filter button.
        side = {"align": "right", "indent": 2} if is_number else {"align": "left", "indent": 1}
        look = book.add_format(
            {
                **side,
                "num_format": _number_format(name, column),
                "valign": "top",
                "text_wrap": not is_number,
                "bottom": 1,
                "bottom_color": "#DDDDDD",
            }
            | (TO_FILL_IN if name in FILLED_IN else {})
        )
        _write_cell(sheet, 0, place, name, book.add_format(banner | side))
        for row, cell in enumerate(column, start=1):
            _write_cell(sheet, row, place, cell, look)
        longest = max(
            [CHOICE_WIDTH if name in FILLED_IN else 0, len(name) + 2, *(len(str(cell)) for cell in column)]
        )
        sheet.set_column(place, place, min(longest + 4, WIDEST_COLUMN))
    tiers = call_list.columns.get_loc("risk_tier")
    for tier, colour in TIER_COLOURS.items():
        rule = {"type": "cell", "criteria": "==", "value": f'"{tier}"'}
        sheet.conditional_format(
            1, tiers, max(len(call_list), 1), tiers, {**rule, "format": book.add_format({"bg_color": colour})}
        )
    last = (len(call_list), len(call_list.columns) - 1)
    sheet.autofilter(0, 0, *last)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.set_row(0, 24)
    sheet.freeze_panes(1, 2)
    sheet.repeat_rows(0)
    sheet.set_footer(f"&L{title}&RPage &P of &N")
    _lay_out(sheet)


def _offer_choices(
    book: Workbook, sheet: Worksheet, table: pd.DataFrame, choices: dict[str, Sequence[str]]
) -> None:
    """From a hidden sheet: a list in the rule itself could hold no comma, and only 255 characters."""
    source, look = book.add_worksheet(CHOICES_SHEET), book.add_format({"num_format": "@"})
    source.hide()
    for place, (column, texts) in enumerate(choices.items()):
        for row, text in enumerate(texts):
            _write_cell(source, row, place, text, look)
        rule = {
            "validate": "list",
            "source": f"={CHOICES_SHEET}!{xl_range_abs(0, place, len(texts) - 1, place)}",
            "error_type": "stop" if texts == YES_OR_NO else "warning",
        }
        target = table.columns.get_loc(column)
        sheet.data_validation(1, target, max(len(table), 1), target, rule)


def _write_notes(book: Workbook, title: str, sections: dict[str, Sequence[str]]) -> None:
    sheet = book.add_worksheet(NOTES_SHEET)
    heading = book.add_format({"bold": True, "font_color": NAVY, "font_size": 12})
    sentence = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
    sheet.set_column(0, 0, NOTES_WIDTH)
    sheet.write_string(0, 0, title, book.add_format({"bold": True, "font_color": NAVY, "font_size": 16}))
    row = 2
    for name, lines in ((name, lines) for name, lines in sections.items() if lines):
        for line, look in [(name, heading), *((line, sentence) for line in lines)]:
            _write_cell(sheet, row, 0, line, look)
            row += 1
        row += 1
    _lay_out(sheet)


def _lay_out(sheet: Worksheet) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _number_format(name: str, column: pd.Series) -> str:
    if name in HEADINGS:
        return HEADINGS[name].number_format
    if pd.api.types.is_datetime64_any_dtype(column):
        return "yyyy-mm-dd"
    if pd.api.types.is_numeric_dtype(column):
        return "0" if (column.dropna() % 1 == 0).all() else "#,##0.00##"
    return "@"


def _write_cell(sheet: Worksheet, row: int, place: int, cell: object, look: Format) -> None:
    """Never `sheet.write`, which turns text into formulas and links."""
    if pd.isna(cell) or cell == "":
        sheet.write_blank(row, place, None, look)
    elif isinstance(cell, datetime):
        sheet.write_datetime(row, place, cell, look)
    elif isinstance(cell, Real) and math.isfinite(cell):
        sheet.write_number(row, place, float(cell), look)
    elif (text := str(cell)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such text for its own markup and would copy it into the file unescaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], look)
    else:
        sheet.write_string(row, place, text, look)
