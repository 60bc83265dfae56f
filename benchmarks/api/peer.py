"""The usual service: FastAPI round a scikit-learn pipeline with the SMOTE forest."""

import sys

import joblib
import pandas as pd
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel


class Posted(BaseModel):
    rows: list[dict[str, float | str]]


app = FastAPI()
forest = joblib.load(sys.argv[1])
forest[-1].n_jobs = 1  # threads only slow one row down


@app.post("/score")
async def score(posted: Posted) -> list[float]:
    return forest.predict_proba(pd.DataFrame(posted.rows))[:, 1].tolist()


uvicorn.run(app, port=int(sys.argv[2]), access_log=False, log_level="error")
