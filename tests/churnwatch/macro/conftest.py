from datetime import date

import pytest

from churnwatch.macro import refresh_macro
from churnwatch.settings.macro import MacroSettings
from tests.fred_server import serve_fred


@pytest.fixture(autouse=True)
def fred(monkeypatch):
    """Every test here has a local FRED, so that none can reach the real one. The values are made up."""
    releases = [
        ("2025-01-01", "3.5", "2026-01-09"),
        ("2025-12-01", "4.0", "2026-01-09"),
        ("2026-01-01", "4.1", "2026-02-06"),
        ("2026-01-01", "9.9", "2026-03-06"),
        ("2026-02-01", ".", "2026-03-06"),
    ]
    with serve_fred({"UNRATE": releases}) as server:
        for name, value in (server.environment | {"no_proxy": "127.0.0.1"}).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def refresh(tmp_path, monkeypatch, fred):
    """Refresh on a day in March 2026, with no pauses and no limit. Other keywords are macro settings."""
    monkeypatch.setattr("churnwatch.macro.fred.sleep", lambda _: None)
    monkeypatch.setattr("churnwatch.macro.fred.PAUSE_SECONDS", 0)
    fred.limit = None

    def refresh(day=10, **settings):
        chosen = MacroSettings(**{"series": ["UNRATE"]} | settings)
        return refresh_macro(chosen, tmp_path, tmp_path / "kept", date(2026, 3, day))

    return refresh
