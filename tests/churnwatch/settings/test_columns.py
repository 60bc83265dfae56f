from churnwatch.settings.columns import ColumnSettings


def test_a_reason_can_be_reworded():
    columns = ColumnSettings(excluded={"Sexo": "por ley", "Nome": "a name"}, protected=["Sexo"])
    assert columns.with_protected().inputs == ["Sexo"]


def test_settings_of_release_0_1_0_keep_their_protected_columns():
    columns = ColumnSettings(excluded={"Sex": "a protected attribute (sex)", "Surname": "a name"})
    assert columns.protected == ("Sex",)
