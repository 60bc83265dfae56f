import pytest

from churnwatch.vocabulary import LANGUAGES, Language, answers, is_identifier, mentions


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.code)
def test_a_language_has_only_known_concepts_and_whole_lists(language):
    assert set(language.concepts) <= set(Language("en").concepts)
    assert len(language.terms("month_names")) in (0, 12)
    assert all("a".encode(encoding) for encoding in language.terms("encodings"))


@pytest.mark.parametrize(
    ("concept", "texts"),
    [
        (
            "nationality",
            "Staatsangehörigkeit STAATSANGEHOERIGKEIT staatsangehorigkeit Nationalité UYRUĞU 客户国籍",
        ),
        ("sex", "CDSEXE Płeć PLEC CİNSİYET ПолКлиента jenis_kelamin JenisKelamin is_female"),
        (
            "not_churn",
            "verstorben Décès Fallecimiento óbito DECEDUTO overleden zgon Vefat meninggal Смерть 客户死亡",
        ),
        ("opt_out_file", "Werbesperre_2026-01.csv DoNotCall.txt opt-outs_2026.xlsx 黑名单2026.csv"),
    ],
)
def test_terms_match_however_they_are_written(concept, texts):
    assert [text for text in texts.split() if not mentions(text, concept)] == []


@pytest.mark.parametrize(
    "name",
    [
        "SeniorCitizen", "country", "Geography", "branch_country", "País", "Essex", "trace", "полис",
        "suku_bunga", "partner_bank", "foreign_transactions", "single_account", "movie_genre", "Dependents",
    ],
)  # fmt: skip
def test_harmless_names_are_not_protected(name):
    assert not mentions(name, "sex", "marital_status", "race", "religion", "nationality", "health")


@pytest.mark.parametrize(
    "pair",
    ["ja nein", "Sí No", "SIM NAO", "tak nie", "EVET HAYIR", "Да Нет", "是 否", "S N", "T N", "T F", "1.0 0"],
)
def test_answers(pair):
    assert list(answers(pair.split()).values()) == [True, False]


def test_identifiers():
    names = ["custid", "Kundennummer", "N° client", "cod_cliente", "Müşteri No", "Номер клиента", "客户ID"]
    assert all(map(is_identifier, names))
    assert not any(map(is_identifier, ["paid", "Kunde_seit", "Customer_Age", "num_products", "客户年龄"]))
