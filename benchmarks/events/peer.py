"""One peer's features for all month-ends, in its own environment: peer.py TOOL EVENTS MONTH_ENDS

It prints the seconds from loaded tables to features, and how many it made. Start-up is not counted.
"""

import sys
import tempfile
import time

import pandas as pd

AGGREGATIONS = [
    *("count", "sum", "mean", "std", "min", "max", "last", "trend"),
    *("time_since_last", "time_since_first", "avg_time_between", "skew"),
]


def with_featuretools(events, month_ends):
    """A call for each date, which is its fastest way."""
    import featuretools as ft

    start = time.perf_counter()
    tables = ft.EntitySet().add_dataframe(events, "events", index="id", make_index=True, time_index="time")
    tables.normalize_dataframe("events", "customers", "customer")
    wanted = ft.dfs(
        entityset=tables,
        target_dataframe_name="customers",
        agg_primitives=AGGREGATIONS,
        trans_primitives=[],
        max_depth=1,
        features_only=True,
    )
    for day, rows in month_ends.groupby("time"):
        features = ft.calculate_feature_matrix(wanted, tables, day, instance_ids=rows["customer"].tolist())
    return time.perf_counter() - start, features.shape[1]


def with_getml(events, month_ends):
    import getml

    with tempfile.TemporaryDirectory() as home:
        getml.engine.launch(home_directory=home, allow_push_notifications=False, launch_browser=False)
        try:
            getml.engine.set_project("events")
            start = time.perf_counter()
            roles = {"join_key": ["customer"], "time_stamp": ["time"]}
            population = getml.DataFrame.from_pandas(month_ends, "ends", roles | {"target": ["left"]})
            log = getml.DataFrame.from_pandas(events, "events", roles | {"numerical": ["amount"]})
            model = getml.data.DataModel(population.to_placeholder())
            model.add(log.to_placeholder("events"))
            model.population.join(model.events, on="customer", time_stamps="time")
            learner = getml.feature_learning.FastProp(loss_function="CrossEntropyLoss")
            pipeline = getml.Pipeline(data_model=model, feature_learners=[learner])
            features = pipeline.fit(population, [log], check=False).transform(population, [log])
            return time.perf_counter() - start, features.shape[1]
        finally:
            getml.engine.shutdown()


if __name__ == "__main__":
    tool = {"featuretools": with_featuretools, "getml": with_getml}[sys.argv[1]]
    tables = [pd.read_parquet(path).astype({"time": "datetime64[ns]"}) for path in sys.argv[2:]]
    print("\n", *tool(*tables))
