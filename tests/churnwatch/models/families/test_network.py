import pytest
from pydantic import ValidationError

from churnwatch.models.families.network import PRESETS, Network
from churnwatch.settings.training import TrainingSettings
from churnwatch.training import Candidate


@pytest.mark.parametrize("preset", PRESETS)
def test_a_record_of_a_preset_holds_its_values_and_tuning_leaves_it_alone(preset):
    candidate = Candidate.of("network", {"preset": preset})
    assert candidate.parameters.items() >= PRESETS[preset].items()
    assert "preset" not in candidate.parameters
    assert all(Candidate.of("network", v | {"preset": preset}) == candidate for v in Network.variations)


def test_a_given_value_overrides_the_preset():
    network = Network(preset="hyperparameters", optimiser="rmsprop", batch_size=3)
    assert (network.layers, network.optimiser, network.batch_size) == ((6, 6), "rmsprop", 3)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"preset": "best"}, "'best' is not a preset; choose from"),
        ({"preset": ["recall"]}, "is not a preset"),
        ({"preset": "recall", "layers": [4]}, "dropout needs one rate"),
    ],
)
def test_wrong_values_are_refused(values, message):
    with pytest.raises(ValidationError, match=message):
        TrainingSettings(parameters={"network": values})
