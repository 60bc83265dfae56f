from types import SimpleNamespace

import pytest
from prefect.states import Crashed, Failed

from churnwatch.errors import Refused
from churnwatch.settings.operation import ScheduleSettings
from flows.deployments import next_runs
from flows.hooks import report_stop


@pytest.mark.parametrize("cron", ["0 6 LW * *", "0 6 31 2 *", "61 6 * * *", "@often"])
def test_a_cron_line_that_prefect_would_not_run_is_refused(cron):
    with pytest.raises(Refused, match=r"schedule\.retraining_cron"):
        next_runs(ScheduleSettings(retraining_cron=cron))


@pytest.mark.parametrize("cron", ["0 0 L * *", "@daily", "0 0 * * mon#1"])
def test_one_that_it_would_run_has_a_next_time(cron):
    assert next_runs(ScheduleSettings(cron=cron, timezone="Asia/Tokyo"))["cron"].hour == 0


def test_a_sixth_field_is_refused_since_it_could_be_the_first_or_the_last():
    with pytest.raises(ValueError, match="five fields"):
        ScheduleSettings(cron="0 0 6 * * *")


def test_a_scheduled_run_that_stops_at_a_slip_in_the_settings_is_reported(site, smtp):
    site.set(email=smtp.settings)
    scheduled = SimpleNamespace(deployment_id="some", parameters={"root": str(site.root)})
    report_stop(None, scheduled, Failed())
    report_stop(None, SimpleNamespace(deployment_id=None), Crashed())
    assert smtp.messages == []
    site.set(inbox={"overdue_days": "soon"})
    report_stop(None, scheduled, Failed())
    assert "inbox.overdue_days" in smtp.messages[0].get_content()
