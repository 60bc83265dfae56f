"""Telling whoever watches what is being done."""

import sys


def announce(heading: str) -> None:
    print(heading, file=sys.stderr, flush=True)


def say(message: str) -> None:
    announce(f"  {message}")
