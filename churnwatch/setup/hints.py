"""What the user has said before there is a `params.yaml`: options, `--set`, and answers to questions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, get_origin

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from churnwatch.errors import Refused
from churnwatch.settings.input import InputSettings
from churnwatch.settings.params import Settings
from churnwatch.settings.section import Section

OPTIONS = {"columns.label": "--label", "columns.churned": "--churned", "columns.key": "--id"}
Changes = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Hints:
    """`given` has every setting that was named, by section and key."""

    given: Changes = field(default_factory=dict)

    @classmethod
    def typed(cls, pairs: Iterable[str] = (), **columns: str | None) -> Self:
        """From `--set`'s pairs, and from `label`, `churned` and `key`.

        >>> Hints.typed(["retention.carry=name, phone", "input.decimal=,"], key="No").given
        {'retention': {'carry': ['name', 'phone']}, 'input': {'decimal': ','}, 'columns': {'key': 'No'}}
        """
        hints = cls()
        for pair in pairs:
            setting, equals, text = pair.partition("=")
            if not equals:
                raise Refused(f"--set {pair}: write it as SECTION.KEY=VALUE, such as retention.capacity=200.")
            hints = hints.with_setting(setting.strip(), text.strip())
        for role, column in columns.items():
            hints = hints if column is None else hints.with_setting(f"columns.{role}", column)
        for section, values in hints.given.items():
            _section(section).checked(values, f"--set, in {section}: ")
        return hints

    def with_setting(self, setting: str, text: str) -> Self:
        section, _, key = setting.partition(".")
        key, _, entry = key.partition(".")
        fields = _section(section).model_fields
        if key not in fields:
            raise Refused(f"--set: {setting} is not a setting. {section} has {', '.join(fields)}.")
        value = _parse(text, get_origin(fields[key].annotation), setting, is_entry=bool(entry))
        if entry:
            value = {**self.of(section).get(key, {}), entry: value}
        return replace(self, given={**self.given, section: {**self.of(section), key: value}})

    def of(self, section: str) -> dict[str, Any]:
        return self.given.get(section, {})

    def has(self, setting: str) -> bool:
        section, _, key = setting.partition(".")
        return key in self.of(section)

    @property
    def key(self) -> str | None:
        return self.of("columns").get("key")

    @property
    def reading(self) -> InputSettings:
        return InputSettings.checked(self.of("input"), "--set, in input: ")

    def over(self, found: Mapping[str, Mapping[str, Any]]) -> Settings:
        """What was found, with the user's word over it. The columns' roles have heeded that already."""
        merged = {section: dict(values) for section, values in found.items()}
        for section, values in self.given.items():
            for key, value in values.items() if section != "columns" else ():
                before = merged.setdefault(section, {}).get(key)
                merged[section][key] = before | value if isinstance(before, dict) else value
        return Settings.checked(merged, "--set: ")


def _section(name: str) -> type[Section]:
    if name not in Settings.model_fields:
        raise Refused(f"--set: there is no section {name}. They are {', '.join(Settings.model_fields)}.")
    section: type[Section] = type(Settings.model_fields[name].default)
    return section


def _parse(text: str, container: object, setting: str, *, is_entry: bool) -> Any:
    """Only lists and mappings are YAML: a query, a schedule or a label's `Yes` stays as it was typed."""
    if container in (tuple, dict) and text.startswith(("[", "{")):
        try:
            return YAML(typ="safe").load(text)
        except YAMLError:
            raise Refused(f"--set {setting}: write a list as [a, b], and a mapping as {{a: b}}.") from None
    if container is tuple and not is_entry:
        return [item.strip() for item in text.split(",") if item.strip()]
    return None if text == "null" else text
