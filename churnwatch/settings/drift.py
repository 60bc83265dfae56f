"""When customers count as having changed."""

from pydantic import Field

from churnwatch.settings.section import Section


class DriftSettings(Section):
    min_rows: int = Field(200, ge=50)  # a smaller extract is `too_few_rows`
    min_distance: float = Field(0.07, gt=0, lt=1)  # Jensen-Shannon distance that matters; higher alarms less
    min_correlation_change: float = Field(0.15, gt=0, le=2)  # between two columns, as after a bad join
    false_alarm_rate: float = Field(0.01, gt=0, le=0.2)  # at most this share of unchanged extracts alarm
