"""FRED through fredapi, in bounded time, with no error that could carry the key."""

import os
from concurrent.futures import Future, wait
from dataclasses import dataclass
from threading import Lock, Thread
from time import sleep
from urllib.error import HTTPError
from urllib.parse import quote

import pandas as pd
from fredapi import Fred

from churnwatch.macro.releases import first_releases
from churnwatch.settings.macro import MacroSettings

PAUSE_SECONDS = 0.65  # before each request: FRED refuses a third within a second
_ROWS_IN_A_REPLY = 100_000


@dataclass(frozen=True)
class Failure:
    cause: str  # in our own words: the library's errors hold the address, and the address holds the key
    may_pass: bool = True


def fetch_series(names: list[str], key: str, settings: MacroSettings) -> dict[str, pd.DataFrame | Failure]:
    """Each series' first releases, or why there are none."""
    results: dict[str, pd.DataFrame | Failure] = {}
    pending, turn = names, Lock()
    for attempt in range(settings.retries + 1):
        sleep(attempt * settings.timeout_seconds / 10)
        futures = {name: _start(name, key, settings.lag_days[name], turn) for name in pending}
        wait(futures.values(), settings.timeout_seconds + 2 * len(pending) * PAUSE_SECONDS)
        late = Failure(f"FRED gave no answer within {settings.timeout_seconds:g} seconds")
        results |= {name: future.result() if future.done() else late for name, future in futures.items()}
        pending = [name for name, got in results.items() if isinstance(got, Failure) and got.may_pass]
        if not pending:
            break
    return results


def _start(name: str, key: str, lag_days: int, turn: Lock) -> Future[pd.DataFrame | Failure]:
    """fredapi has no timeout, so it runs in a thread that can be left behind without holding up the exit."""
    future: Future[pd.DataFrame | Failure] = Future()
    Thread(target=lambda: future.set_result(_fetch(name, key, lag_days, turn)), daemon=True).start()
    return future


def _fetch(name: str, key: str, lag_days: int, turn: Lock) -> pd.DataFrame | Failure:
    try:
        client = Fred(api_key=quote(key, safe=""))
        client.root_url = (os.environ.get("FRED_API_URL") or client.root_url).rstrip("/")
        releases = first_releases(name, _observe(client, name, turn), lag_days)
    except Exception as error:  # what fredapi raises for a bad reply depends on the reply
        return _explain(error)
    return Failure("FRED sent no values") if releases.empty else releases


def _observe(client: Fred, name: str, turn: Lock) -> pd.DataFrame:
    try:
        _wait_for(turn)
        releases: pd.DataFrame = client.get_series_all_releases(name)
        if len(releases) < _ROWS_IN_A_REPLY:
            return releases.dropna()  # fredapi gives a missing value as NaT, which is no number
    except ValueError as error:
        # A daily series has more vintages than a request may span, and some series have no archive.
        if "vintage dates" not in str(error) and "ALFRED" not in str(error):
            raise
    _wait_for(turn)
    latest = client.get_series(name)
    return pd.DataFrame({"date": latest.index, "value": latest.to_numpy()})


def _wait_for(turn: Lock) -> None:
    with turn:
        sleep(PAUSE_SECONDS)


def _explain(error: Exception) -> Failure:
    reply = error if isinstance(error, HTTPError) else error.__context__
    if not isinstance(reply, HTTPError):
        return Failure(
            "FRED can't be reached" if isinstance(error, OSError) else "FRED's answer was not data"
        )
    if reply.code == 400:
        suspect = "FRED_API_KEY" if "api_key" in str(error) else "FRED_API_KEY and macro.series"
        return Failure(f"FRED refused the request (HTTP 400): check {suspect}", may_pass=False)
    return Failure(f"FRED answered HTTP {reply.code}")
