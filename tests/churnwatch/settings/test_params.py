import pytest
from ruamel.yaml import YAML

from churnwatch.errors import Refused
from churnwatch.settings.params import Settings, load_settings, write_settings
from churnwatch.setup.starter import STARTER


def test_the_starter_spells_out_every_setting_with_its_default():
    written, defaults = YAML(typ="safe").load(STARTER / "params.yaml"), Settings().model_dump(mode="json")
    assert {name: set(keys) for name, keys in written.items()} == {
        name: set(keys) for name, keys in defaults.items()
    }
    assert {name for name in defaults if written[name] != defaults[name]} == {"columns", "tables", "macro"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("training: {trails: 3}", r"training\.trails is not a setting"),
        ("retention: {capacity: many}", r"retention\.capacity: .*integer"),
        ("schedule: {cron: daily}", r"schedule\.cron: not a cron line"),
        ("schedule: {timezone: Mars}", r"schedule\.timezone"),
        ('email: {to: ["a@b.c\\nBcc: x@y.z"]}', r"email\.to"),
        ("features: {trends: [nope]}", r"features\.trends names 'nope'"),
        ("columns: {label: a, numbers: [a]}", "'a' has two roles"),
        ("drift: {}\ndrift: {}", "near line 2"),
    ],
)
def test_a_wrong_key_or_value_is_named(tmp_path, text, message):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(Refused, match=message):
        load_settings(tmp_path / "params.yaml")


def test_any_column_name_survives_being_written_and_the_comments_stay(tmp_path):
    names = ["no", "2024", "a: b, c", "#x", "Größe", "null"]
    changes = {"columns": {"numbers": names, "tenure": None}, "tables": {"events": []}}
    write_settings(STARTER / "params.yaml", tmp_path / "params.yaml", changes)
    assert list(load_settings(tmp_path / "params.yaml").columns.numbers) == names
    assert (tmp_path / "params.yaml").read_text().count("# ") == (STARTER / "params.yaml").read_text().count(
        "# "
    )


def test_long_and_odd_keys_read_back(tmp_path):
    actions = {f"{start} / PREVOD {'x ' * n}": "Ask, and say: no" for n in range(1, 70) for start in ":'#a"}
    write_settings(STARTER / "params.yaml", tmp_path / "params.yaml", {"retention": {"actions": actions}})
    assert load_settings(tmp_path / "params.yaml").retention.actions == actions
