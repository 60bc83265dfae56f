"""Timing whole processes."""

import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread

import psutil


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float  # the peak of the process and its children together

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.1f} GB"


def timed(folder: Path, *command: object) -> Timing:
    peak, done = [0], Event()

    def watch(process: psutil.Process) -> None:
        while not done.wait(0.2):
            with suppress(psutil.Error):
                peak.append(
                    sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
                )

    with TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdout=output, stderr=subprocess.STDOUT
        )
        Thread(target=watch, args=(psutil.Process(process.pid),), daemon=True).start()
        code = process.wait()
        seconds = time.perf_counter() - start
        done.set()
        if code:
            output.seek(0)
            raise RuntimeError(output.read().decode()[-3000:])
    return Timing(seconds, max(peak) / 1e9)


def best_of(times: int, folder: Path, *command: object) -> Timing:
    return min((timed(folder, *command) for _ in range(times)), key=lambda timing: timing.seconds)
