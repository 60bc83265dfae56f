"""`params.yaml`, read into typed settings and written with its comments."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from churnwatch.errors import Refused
from churnwatch.files import atomically
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.drift import DriftSettings
from churnwatch.settings.event_features import with_features
from churnwatch.settings.history import FeatureSettings, HistorySettings, LabelSettings
from churnwatch.settings.input import InputSettings
from churnwatch.settings.macro import MacroSettings
from churnwatch.settings.operation import (
    ComputeSettings,
    EmailSettings,
    InboxSettings,
    PromotionSettings,
    RetrainingSettings,
    ScheduleSettings,
    WorkspaceSettings,
)
from churnwatch.settings.output import OutputSettings
from churnwatch.settings.retention import RetentionSettings
from churnwatch.settings.section import Section
from churnwatch.settings.tables import TableSettings
from churnwatch.settings.training import TrainingSettings
from churnwatch.settings.validation import ValidationSettings


class Settings(Section):
    workspace: WorkspaceSettings = WorkspaceSettings()
    tables: TableSettings = TableSettings()
    columns: ColumnSettings = Field(ColumnSettings(), validate_default=True)
    input: InputSettings = InputSettings()
    inbox: InboxSettings = InboxSettings()
    labels: LabelSettings = LabelSettings()
    history: HistorySettings = HistorySettings()
    features: FeatureSettings = FeatureSettings()
    macro: MacroSettings = MacroSettings()
    training: TrainingSettings = TrainingSettings()
    validation: ValidationSettings = ValidationSettings()
    drift: DriftSettings = DriftSettings()
    retraining: RetrainingSettings = RetrainingSettings()
    promotion: PromotionSettings = PromotionSettings()
    retention: RetentionSettings = RetentionSettings()
    output: OutputSettings = OutputSettings()
    email: EmailSettings = EmailSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    compute: ComputeSettings = ComputeSettings()

    @field_validator("columns")
    @classmethod
    def _with_features_of_tables(cls, columns: ColumnSettings, info: ValidationInfo) -> ColumnSettings:
        tables = info.data.get("tables")
        return with_features(columns, tables) if tables and tables.events else columns

    @model_validator(mode="after")
    def _named_columns_are_numbers(self) -> Self:
        named = {
            "columns.tenure": [self.columns.tenure],
            "features.trends": self.features.trends,
            **{f"features.ratios.{name}": pair for name, pair in self.features.ratios.items()},
        }
        for setting, columns in named.items():
            for column in filter(None, columns):
                if column not in (*self.columns.numbers, *self.columns.dates):
                    raise ValueError(f"{setting} names {column!r}, which is not among columns.numbers")
        return self


def load_settings(path: Path) -> Settings:
    return parse_settings(read_params(path))


def read_params(path: Path) -> dict[str, Any]:
    try:
        document = YAML(typ="safe").load(path) or {}
    except YAMLError as error:
        # Its own text quotes the line, which may hold a password that was put here by mistake.
        mark = getattr(error, "problem_mark", None)
        where = f" near line {mark.line + 1}" if mark else ""
        cure = "Save it as UTF-8, indent with spaces, and give each key once."
        raise Refused(f"{path.name} is not valid YAML{where}. {cure}") from None
    if not isinstance(document, dict):
        raise Refused(f"{path.name} must hold sections of settings, such as `columns:`.")
    return document


def parse_settings(document: Mapping[str, Any]) -> Settings:
    return Settings.checked(document, "params.yaml: ")


def write_settings(source: Path, target: Path, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """Copy a `params.yaml` with some values of some sections changed."""
    with editing(source, target) as document:
        for section, values in changes.items():
            for key, value in values.items():
                document[section][key] = on_one_line(value)


@contextmanager
def editing(source: Path, target: Path | None = None) -> Iterator[dict[str, Any]]:
    """A `params.yaml` to change, which is then written with its comments; by default, in its place."""
    yaml = YAML()
    yaml.width = 100_000  # ruamel would wrap a line inside a key, which it then can't read
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yield (document := yaml.load(source))
    with atomically(target or source) as draft:
        yaml.dump(document, draft)


def on_one_line(value: object) -> object:
    """A value in block style would part the next key from its comment."""
    styled: CommentedSeq | CommentedMap
    if isinstance(value, list):
        styled = CommentedSeq(map(on_one_line, value))
    elif isinstance(value, dict):
        keys = [key if str(key).isidentifier() else DoubleQuotedScalarString(str(key)) for key in value]
        styled = CommentedMap(zip(keys, map(on_one_line, value.values()), strict=True))
    else:
        return value
    styled.fa.set_flow_style()
    return styled
