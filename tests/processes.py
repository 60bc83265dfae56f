"""Starting the product's long-running processes, and waiting for what they do."""

import subprocess
import time
from contextlib import contextmanager

from tests.workspaces import SCRIPTS, unactivated


@contextmanager
def running(folder, log, program, *arguments, **environment):
    with log.open("w") as output:
        command = [SCRIPTS / program, *map(str, arguments)]
        process = subprocess.Popen(
            command, cwd=folder, env=unactivated(**environment), stdout=output, stderr=output
        )
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()


def wait_until(condition, log, seconds=400):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, log.read_text()[-5000:]
        time.sleep(0.1)
    return result
