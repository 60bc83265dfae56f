from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pandas as pd

from churnwatch.history.history import InMemory
from churnwatch.keys import KEY
from churnwatch.serving.remembered import remembering
from churnwatch.settings.history import FeatureSettings


def test_trends_are_the_same_from_memory(live_site):
    predictor = live_site.workspace.predictor()
    spec = predictor.version.spec.model_copy(update={"features": FeatureSettings(trends=["Balance"])})
    earlier = InMemory(pd.DataFrame({KEY: ["03", "1", "2"], "Balance": [30.0, 10.0, 20.0]}))
    history = replace(predictor.history, extracts={date(2026, 1, 31): earlier})
    predictor = remembering(replace(predictor, history=history, version=SimpleNamespace(spec=spec)))
    rows = pd.DataFrame({KEY: ["2", "9", "3"], "Balance": 100.0})
    for _ in range(3):
        assert predictor.features(rows, date(2026, 2, 28))["trend:1:Balance"].tolist() == [80, 0, 70]
    assert predictor.features(rows[1:2], date(2026, 2, 28))["trend:1:Balance"].tolist() == [0]
