import json
import sys

import pytest

from churnwatch_cli.main import app


@pytest.fixture
def churnwatch(site, capfd, monkeypatch):
    """Run a command in the workspace, in this process, and return what it printed."""
    monkeypatch.chdir(site.root)
    monkeypatch.delenv("CHURNWATCH_DEBUG")

    def run(*arguments, exit_code=0):
        capfd.readouterr()
        with open(1, "w", closefd=False) as stdout, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stdout)
            actual_exit_code = app([str(argument) for argument in arguments], standalone_mode=False)
        output = capfd.readouterr()
        assert actual_exit_code == exit_code, output.err
        return output

    return run


@pytest.fixture
def run_json(churnwatch):
    """Run a command with `--json`, and return its object."""
    return lambda *arguments, **options: json.loads(churnwatch(*arguments, "--json", **options).out)
