"""Asking what the data can't settle: at a terminal by a prompt, and otherwise by naming the option."""

import re
import shlex
from collections.abc import Callable

from churnwatch.errors import Refused, Undecided
from churnwatch.setup.hints import OPTIONS, Hints

# Gives one of the question's choices, or None if the user passes.
Ask = Callable[[Undecided], str | None]

_SETTING = re.compile(r"\b(?:input|labels|columns|macro)\.[a-z_]+\b")


def nobody(question: Undecided) -> None:
    """Stands for the user where there is no terminal."""


def until_settled[T](
    work: Callable[[Hints], T],
    hints: Hints,
    ask: Ask = nobody,
    left_open: Callable[[T], list[Undecided]] = lambda _: [],
) -> T:
    """Do the work again with each answer. What is then `left_open` is asked once, and may be passed."""
    result, hints = _with_answers(work, hints, ask)
    answered = hints
    for question in left_open(result):
        if not hints.has(question.setting) and (answer := ask(question)) is not None:
            answered = answered.with_setting(question.setting, answer)
    return result if answered == hints else _with_answers(work, answered, ask)[0]


def _with_answers[T](work: Callable[[Hints], T], hints: Hints, ask: Ask) -> tuple[T, Hints]:
    while True:
        try:
            return work(hints), hints
        except Undecided as question:
            if (answer := ask(question)) is None:
                raise Refused(f"{question} {how_to_answer(question)}") from None
            hints = hints.with_setting(question.setting, answer)
        except Refused as refusal:
            if (named := _SETTING.search(str(refusal))) and "--set" not in str(refusal):
                raise Refused(f"{refusal} Here, give it as --set {named[0]}=VALUE.") from None
            raise


def how_to_answer(question: Undecided) -> str:
    """
    >>> how_to_answer(Undecided("", "columns.churned", ["1", "0"]))
    'Answer with --churned 1 or --churned 0.'
    >>> how_to_answer(Undecided("", "input.sheet", ["A", "B", "My sheet"]))
    "Answer with --set input.sheet=VALUE, one of: A, B, 'My sheet'."
    """
    option = f"{OPTIONS[question.setting]} " if question.setting in OPTIONS else f"--set {question.setting}="
    choices = list(map(shlex.quote, question.choices))
    if len(choices) in (1, 2):
        return f"Answer with {' or '.join(option + choice for choice in choices)}."
    return f"Answer with {option}VALUE{', one of: ' if choices else ''}{', '.join(choices)}."
