"""How files are read, where a file can't say for itself."""

from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from churnwatch.settings.section import Section


class InputSettings(Section):
    # A sheet or a column called 2024 is text however YAML reads it.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    # Decides 03/04/2026, in a column where no date shows the order.
    date_order: Literal["day_first", "month_first"] | None = None
    # Decides 1,234 and 1.234, in a column where no number shows its decimal mark.
    decimal: Literal[".", ","] | None = None
    # The sheet to read, in a workbook where several could be the table.
    sheet: str | None = Field(default=None, min_length=1)
    # The code page of text that is not Unicode, such as cp1250 or shift_jis. Without it, Windows-1252.
    encoding: str | None = None
    # A renamed column: its header in the files, and its name in these settings.
    aliases: dict[str, str] = {}
    # SQL that returns an extract from the database at CHURNWATCH_DATABASE_URL. It may use :as_of.
    query: str | None = Field(default=None, min_length=1)

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError("is not a known text encoding; try cp1250, cp1251 or shift_jis") from None
        return encoding
