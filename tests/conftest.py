import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public datasets, which are not part of this repository."""
    folder = os.environ.get("CHURNWATCH_TEST_DATA")
    if not folder:
        pytest.skip("set CHURNWATCH_TEST_DATA to the folder of public datasets")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def no_outside_services(monkeypatch):
    for name in ("FRED_API_KEY", "SMTP_USER", "SMTP_PASSWORD", "PREFECT_API_URL", "CHURNWATCH_DEBUG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def unorchestrated():
    """The real flows and steps in this process, without Prefect's engine or DVC."""
    from tests.workspaces import without_orchestration

    with without_orchestration():
        yield


@pytest.fixture
def site(live_site, unorchestrated, tmp_path):
    """A workspace whose first model went live on a labelled extract of January 2026."""
    return live_site.copy(tmp_path / "site")


@pytest.fixture
def smtp():
    from tests.smtp_server import smtp_server

    with smtp_server() as server:
        yield server
