"""The peers, each as one whole process. This runs in their own environment, and imports nothing of ours."""

import sys

NUMBERS = [
    "CreditScore",
    "Age",
    "Tenure",
    "Balance",
    "NumOfProducts",
    "HasCrCard",
    "IsActiveMember",
    "EstimatedSalary",
]
COLUMNS, LABEL = [*NUMBERS, "Geography"], "Exited"


def fit_forest(training, model):
    import joblib
    import pandas as pd
    from imblearn.over_sampling import SMOTE
    from imblearn.pipeline import make_pipeline
    from sklearn.compose import make_column_transformer
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    rows = pd.read_csv(training)
    encode = make_column_transformer((StandardScaler(), NUMBERS), (OneHotEncoder(), ["Geography"]))
    forest = make_pipeline(
        encode, SMOTE(random_state=0), RandomForestClassifier(100, n_jobs=-1, random_state=0)
    )
    joblib.dump(forest.fit(rows[COLUMNS], rows[LABEL]), model)


def score(model, extract, out):
    import joblib
    import pandas as pd

    rows = pd.read_csv(extract)
    rows["churn_probability"] = joblib.load(model).predict_proba(rows[COLUMNS])[:, 1]
    rows[["id", "churn_probability"]].to_csv(out, index=False)
    return rows


def cycle(model, training, extract, out):
    """The usual script: pandas, Great Expectations, Evidently's preset and the forest."""
    import great_expectations as gx
    import pandas as pd
    from evidently import Report
    from evidently.presets import DataDriftPreset

    reference, rows, checks = pd.read_csv(training), score(model, extract, out), gx.expectations
    suite = gx.ExpectationSuite("extract")
    source = gx.get_context(mode="ephemeral").data_sources.add_pandas("bank").add_dataframe_asset("extract")
    suite.add_expectation(checks.ExpectColumnValuesToBeUnique(column="id"))
    suite.add_expectation(
        checks.ExpectColumnValuesToBeInSet(column="Geography", value_set=set(reference["Geography"]))
    )
    for column in COLUMNS:
        suite.add_expectation(checks.ExpectColumnValuesToNotBeNull(column=column))
    for column in NUMBERS:
        low, high = float(reference[column].min()), float(reference[column].max())
        suite.add_expectation(
            checks.ExpectColumnValuesToBeBetween(column=column, min_value=low, max_value=high, mostly=0.9)
        )
    batch = source.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": rows})
    assert batch.validate(suite).success
    Report([DataDriftPreset()]).run(rows[COLUMNS], reference[COLUMNS]).save_html(f"{out}.html")


def autogluon(training, held_out, out):
    import pandas as pd
    from autogluon.tabular import TabularPredictor

    predictor = TabularPredictor(LABEL, eval_metric="roc_auc", path=f"{out}.models", verbosity=1)
    predictor.fit(
        pd.read_csv(training)[[*COLUMNS, LABEL]],
        presets="medium_quality",
        excluded_model_types=["NN_TORCH", "FASTAI"],
    )
    predictor.predict_proba(pd.read_csv(held_out)[COLUMNS])[1].rename("churn_probability").to_csv(out)
    print(predictor.model_names())


def flaml(training, held_out, out, seconds):
    import pandas as pd
    from flaml import AutoML

    rows, search = pd.read_csv(training), AutoML()
    search.fit(
        rows[COLUMNS],
        rows[LABEL],
        task="classification",
        metric="roc_auc",
        time_budget=float(seconds),
        seed=0,
        verbose=0,
    )
    pd.Series(search.predict_proba(pd.read_csv(held_out)[COLUMNS])[:, 1], name="churn_probability").to_csv(
        out
    )


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
