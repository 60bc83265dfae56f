"""The days of one month on which something happened to each customer, as the bits of a number."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]  # one for each customer


@dataclass(frozen=True)
class Days:
    """The 1st is the lowest bit. Dates are ordinals, or 0 for none.

    >>> days = Days(np.array([0b1000101], np.int32), date(2026, 1, 31))
    >>> int(days.count[0]), date.fromordinal(days.last[0]).day, int(days.longest_gap[0])
    (3, 7, 3)
    """

    bits: Values
    end: date

    @cached_property
    def count(self) -> Values:
        return np.bitwise_count(self.bits)

    @cached_property
    def first(self) -> Values:
        return self._date_of_highest(self.bits & -self.bits)

    @cached_property
    def last(self) -> Values:
        return self._date_of_highest(self.bits)

    @cached_property
    def longest_gap(self) -> Values:
        """Each round shortens every run of quiet days, between the first and the last, by one."""
        from_first: Values = np.negative(self.bits & -self.bits)
        quiet: Values = ~self.bits & from_first & ((1 << _bit_length(self.bits >> 1)) - 1)
        gap = np.zeros(len(quiet), np.uint8)
        while quiet.any():
            gap += quiet != 0
            quiet &= quiet >> 1
        return gap

    def _date_of_highest(self, bits: Values) -> Values:
        return np.asarray((_bit_length(bits) + (self.end.toordinal() - self.end.day)) * (bits != 0))


def _bit_length(bits: Values) -> Values:
    return np.asarray(np.frexp(bits)[1])
