"""What a study declares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue, with_config

from churnwatch.settings.training import TrainingSettings
from churnwatch.studies.ratios import Ratio

Parameters = Mapping[str, JsonValue]
# An experiment, and one of its variants.
Key = tuple[str, str]


@dataclass(frozen=True)
class Variant:
    """Judged as the papers do: a customer is flagged when the uncalibrated output is over 0.5."""

    experiment: str
    name: str
    family: str
    parameters: Parameters = field(default_factory=dict)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    # Changes to `parameters`, of which the best on stratified folds of the training rows is taken.
    grid: Sequence[Parameters] = ()
    # The prefix of derived features to leave out. Where there are none, the variant is skipped.
    without: str | None = None
    # Calibrate instead, and flag from the threshold with the best F1 on training rows that were held back.
    tuned_threshold: bool = False
    published: Mapping[str, float] = field(default_factory=dict)

    @property
    def key(self) -> Key:
        return self.experiment, self.name


@dataclass(frozen=True)
class Claim:
    """A paper's conclusion: that one variant beats the best of its rivals."""

    text: str
    metric: str
    winner: Key
    rivals: Sequence[Key]


@with_config(extra="forbid")
@dataclass(frozen=True)
class Study:
    name: str
    paper: str
    # The file that the paper used, as `signature` sums it up.
    signature: str
    variants: Sequence[Variant]
    # The first is the one that is charted.
    metrics: Sequence[str]
    test_share: float
    validation_share: float = 0.0
    # Larger tables are sampled, which bounds the time.
    most_rows: int = 20_000
    uses_macro: bool = False
    ratios: Sequence[Ratio] = ()
    # The metric by which the paper picks one variant on the validation rows.
    chosen_by: str | None = None
    # The variant whose tree is shown.
    shown: Key | None = None
    claims: Sequence[Claim] = ()
    remarks: Sequence[str] = ()
