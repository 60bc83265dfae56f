"""Rerun a paper's experiments, and write their results and their page."""

from pathlib import Path

import pandas as pd

from churnwatch.files import write_text
from churnwatch.runtime.progress import say
from churnwatch.studies.labelled import LabelledData
from churnwatch.studies.material import Material
from churnwatch.studies.results import by_seed, summarise
from churnwatch.studies.running import run_study
from churnwatch.studies.study import Study
from monitoring.report.study import study_page


def write_study(study: Study, bank: LabelledData, material: Material, seeds: int, out: Path) -> pd.DataFrame:
    """Writes results.csv, seeds.csv and study.html, and returns the first. Failed variants join the notes."""
    out.mkdir(parents=True, exist_ok=True)
    runs = run_study(study, material.rows, material.papers_only, seeds, say)
    material.notes.extend(
        f"{', '.join(key)} could not be fitted. {why}" for key, why in runs.failures.items()
    )
    results = summarise(study, runs, papers_data=material.papers_data)
    for name, table in (("results.csv", results), ("seeds.csv", by_seed(study, runs))):
        write_text(out / name, table.round(6).to_csv(index=False, lineterminator="\n"))
    page = study_page(
        study,
        runs,
        results,
        source=bank.name,
        rows=len(material.rows),
        simulated=bank.simulated,
        papers_data=material.papers_data,
        notes=material.notes,
    )
    write_text(out / "study.html", page)
    return results
