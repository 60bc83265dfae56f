import os
import re
import subprocess
from pathlib import Path

import pandas as pd

from tests.workspaces import SCRIPTS, unactivated

DOCS = Path(__file__).parents[2] / "docs"


def test_the_tutorials_commands_run_as_they_are_written(tmp_path):
    script = "\n".join(re.findall(r"```sh\n(.*?)```", (DOCS / "tutorial.md").read_text(), re.DOTALL))
    environment = unactivated(PATH=f"{SCRIPTS}:{os.defpath}")
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for said in ("Who came back", "It holds 100 customers", "1 asked not to be called", "Too early to tell"):
        assert said in done.stdout
    first, second = (pd.read_csv(path) for path in sorted(tmp_path.glob("bank/data/reports/*/call_list.csv")))
    assert len(first) == 99 and len(second) and not second["customer_id"].isin(first["customer_id"]).any()


def test_every_link_in_the_manual_leads_somewhere():
    for page in [DOCS.parent / "README.md", *DOCS.rglob("*.md")]:
        for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
            text = (page.parent / (target or page.name)).read_text()
            headings = [
                re.sub(r"[^\w -]", "", line).strip().lower() for line in re.findall(r"(?m)^#+ .*", text)
            ]
            assert not anchor or anchor.replace("-", " ") in headings, (page.name, target, anchor)
