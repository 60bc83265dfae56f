"""Questions at a terminal."""

import sys

from churnwatch.errors import Undecided
from churnwatch_cli.output import Output


def ask_at_terminal(output: Output, question: Undecided) -> str | None:
    """The choice that is typed, as its letter or itself. None on Enter, and where there is no terminal."""
    if not (question.choices and sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    # Letters, since a label's values are often numbers.
    menu = {
        f"{chr(ord('a') + place % 26) * (place // 26 + 1)}": each
        for place, each in enumerate(question.choices)
    }
    output.say("", str(question), *(f"  {letter}) {choice}" for letter, choice in menu.items()))
    while True:
        try:
            typed = input(f"{question.setting} (Enter to pass): ").strip()
        except EOFError:
            return None
        parts = [typed] if typed in question.choices else [part.strip() for part in typed.split(",")]
        chosen = [part if part in question.choices else menu.get(part, "") for part in parts]
        if not typed or (all(chosen) and (question.several or len(chosen) == 1)):
            return ",".join(chosen) or None
        output.say("Type one of the letters.")
