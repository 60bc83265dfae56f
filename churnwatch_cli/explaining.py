"""A customer's score, for people."""

from typing import TYPE_CHECKING

from churnwatch_cli.output import Output

if TYPE_CHECKING:
    from churnwatch.scoring.explanation import Explanation
    from churnwatch.scoring.lookup import Answer


def show_explanation(output: Output, found: Explanation) -> None:
    output.say(f"Customer {found.customer_id} on {found.as_of}: {_risk(found)}.", style="bold")
    output.say(_why(found))
    if found.expected_gain is not None:
        output.say(f"Value {found.customer_value:,.0f}; expected gain of a call {found.expected_gain:,.0f}.")
    output.table(["What raises the risk"], [(reason,) for reason in found.reasons])
    if found.action:
        output.say(f"Suggested action: {found.action}")
    for earlier in found.replaced:
        if (earlier.as_of, earlier.edition) != (found.as_of, found.edition):
            output.say("", f"List {earlier.edition} of {earlier.as_of}: {_risk(earlier)}.", style="bold")
            output.say(_why(earlier), *earlier.reasons)


def _risk(answer: Answer) -> str:
    if answer.churn_probability is None:
        return "no score"
    return f"{answer.churn_probability:.1%} chance of leaving, by model {answer.model}"


def _why(answer: Answer) -> str:
    return answer.why + (f" Rank {answer.rank:,}." if answer.rank else "")
