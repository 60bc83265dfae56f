import subprocess
import sys

import pytest
from pydantic import ValidationError

from churnwatch.settings.training import TrainingSettings


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"families": ["xgboost"]}, "'xgboost' is not a family; choose from logistic"),
        ({"parameters": {"boost": {}}}, "'boost' is not a family"),
        ({"parameters": {"boosting": {"dept": 3}}}, "'dept' is not a parameter of boosting"),
        ({"parameters": {"boosting": {"depth": 0}}}, "boosting.depth: Input should be greater"),
        ({"parameters": {"network": {"optimiser": "best"}}}, "network.optimiser: Input should be 'adam'"),
        ({"parameters": {"network": {"activations": ["relu"] * 3}}}, "one for each of the layers"),
        ({"steps": ["pca"]}, "'pca' is not a feature step"),
    ],
)
def test_a_wrong_name_or_value_is_refused_by_name(values, message):
    with pytest.raises(ValidationError, match=message):
        TrainingSettings(**values)


def test_checking_the_settings_imports_nothing_heavy():
    script = (
        "import sys; from churnwatch.settings.training import TrainingSettings as S;"
        "S(families=['network'], parameters={'boosting': {'depth': 3}}); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
