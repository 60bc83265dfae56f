"""What happens to the simulated bank, and when."""

from dataclasses import dataclass

SHOCK_MONTHS = 3
WAVE_MONTHS = 4


@dataclass(frozen=True)
class Scenario:
    """Months count from the first extract, which is month 0. A change first shows in the month named."""

    rate_shock: int | None = None  # rates climb for good, and savers move their money
    new_joiners: int | None = None  # a wave of young app users, who remain the usual joiner
    new_reasons: int | None = None  # other people leave, and without warning
    broken: tuple[int, ...] = ()  # these extracts are damaged on their way to the inbox
    late: int | None = None  # this month's files arrive with the next month's
    random_churn: bool = False  # nothing predicts who leaves
    save_rate: float = 0.3  # the share of would-be leavers whom a call keeps

    def shock(self, month: int) -> float:
        """How much of the rate shock has arrived, from 0 to 1."""
        return min(_months_into(self.rate_shock, month) / SHOCK_MONTHS, 1.0)

    def has_new_joiners(self, month: int) -> bool:
        return _months_into(self.new_joiners, month) > 0

    def in_wave(self, month: int) -> bool:
        return 0 < _months_into(self.new_joiners, month) <= WAVE_MONTHS

    def has_new_reasons(self, month: int) -> bool:
        return _months_into(self.new_reasons, month) > 0


def _months_into(first: int | None, month: int) -> int:
    return 0 if first is None else max(month - first + 1, 0)
