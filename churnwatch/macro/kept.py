"""The last good copy of each FRED series, which is refreshed at most once a day."""

from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel, TypeAdapter, ValidationError

from churnwatch.files import atomically, write_text
from churnwatch.macro.releases import combine
from churnwatch.settings.macro import MacroSettings

LOG = "tries.json"


class Try(BaseModel):
    tried: date | None = None
    fetched: date | None = None
    problem: str | None = None


_TRIES = TypeAdapter(dict[str, Try])


def refresh_copies(settings: MacroSettings, key: str, kept: Path, today: date) -> dict[str, Try]:
    """Bring the copies up to date where FRED allows, and say how each series' last try went."""
    tries = {name: Try() for name in settings.series} | read_tries(kept)
    due = [name for name in settings.series if tries[name].tried != today]
    if not due:
        return tries
    from churnwatch.macro.fred import Failure, fetch_series

    for name, result in fetch_series(due, key, settings).items():
        fetched = tries[name].fetched
        if isinstance(result, Failure):
            tries[name] = Try(tried=today, fetched=fetched, problem=result.cause)
        else:
            with atomically(kept / f"{name}.parquet") as draft:
                _extend(read_copy(kept, name), result, fetched).to_parquet(draft, index=False)
            tries[name] = Try(tried=today, fetched=today)
    write_text(kept / LOG, _TRIES.dump_json(tries, indent=2).decode())
    return tries


def read_copy(kept: Path, name: str) -> pd.DataFrame | None:
    try:
        return pd.read_parquet(kept / f"{name}.parquet")
    except FileNotFoundError, pa.ArrowInvalid:
        return None


def read_tries(kept: Path) -> dict[str, Try]:
    try:
        return _TRIES.validate_json((kept / LOG).read_bytes())
    except FileNotFoundError, ValidationError:
        return {}


def _extend(old: pd.DataFrame | None, new: pd.DataFrame, fetched: date | None) -> pd.DataFrame:
    """The past stays as it was: kept values stand, and what the last fetch lacked wasn't known then."""
    if old is None:
        return new
    if fetched:
        new = new.assign(
            known_from=new["known_from"].clip(lower=pd.Timestamp(fetched) + pd.Timedelta(days=1))
        )
    return combine([old, new])
