"""When to retrain, who approves, whom to tell, and where it all runs."""

from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from churnwatch.settings.section import Section


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except KeyError, ValueError, OSError:
        raise ValueError("not a time zone; use a name such as Europe/London") from None
    return name


def _five_fields(cron: str) -> str:
    """Prefect's parser is slow to import, so `serve` has it check the rest. It reads a sixth as seconds."""
    if len(cron.split()) != 5 and not cron.startswith("@"):
        raise ValueError("not a cron line of five fields, such as '0 6 * * *'")
    return cron


Address = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9._%+'=-]+@[A-Za-z0-9.-]+$")]
Cron = Annotated[str, AfterValidator(_five_fields)]
NOT_IN_NAMES = r"/%&<>{}\x00-\x1f"  # Prefect refuses these, or takes them for a template


class WorkspaceSettings(Section):
    name: str | None = Field(None, pattern=rf"^[^{NOT_IN_NAMES}]{{1,60}}$", coerce_numbers_to_str=True)


class InboxSettings(Section):
    max_row_fall: float = Field(0.3, gt=0, le=1)
    overdue_days: int | None = Field(45, ge=1)


class RetrainingSettings(Section):
    min_auc_drop: float = Field(0.02, gt=0, lt=0.5)
    max_age_months: int = Field(12, ge=1)
    rest_months: int = Field(2, ge=0)


class PromotionSettings(Section):
    approval: Literal["automatic", "manual"] = "automatic"
    confidence: float = Field(0.975, ge=0.5, lt=1)
    extracts: int = Field(2, ge=1)


class EmailSettings(Section):
    host: str | None = None
    port: int = Field(587, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: Address = "churnwatch@localhost"
    to: tuple[Address, ...] = ()
    technical: tuple[Address, ...] = ()
    attach_call_list: bool = False
    attach_evidently: bool = False
    token_url: str | None = Field(None, pattern=r"^https://\S+$")
    client_id: str | None = None
    scope: str | None = None

    @model_validator(mode="after")
    def _oauth_is_whole(self) -> Self:
        if bool(self.token_url) != bool(self.client_id):
            raise ValueError("OAuth needs both token_url and client_id")
        return self


class ScheduleSettings(Section):
    cron: Cron = "0 6 * * *"
    retraining_cron: Cron | None = None
    timezone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    port: int = Field(4200, ge=1, le=65535)


class ComputeSettings(Section):
    dask_scheduler: str | None = None
    partition_rows: int = Field(500_000, ge=100)
    lock_timeout_seconds: float = Field(60, gt=0, le=86_400)
    query_timeout_seconds: float = Field(3600, gt=0, le=604_800)
