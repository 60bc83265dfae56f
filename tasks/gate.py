"""Store DVC's candidate as a version, and decide whether it goes live."""

from churnwatch.promotion.gate import challenge_champion, record_challenge
from churnwatch.store.challenges import Challenge
from churnwatch.store.versions import open_version
from churnwatch.workspace import Workspace
from monitoring.report.card import write_model_card


def gate_candidate(workspace: Workspace, extract: str | None) -> Challenge:
    challenge = challenge_champion(workspace, extract)
    is_new = challenge.outcome != "keep"
    if is_new:
        write_model_card(open_version(workspace, str(challenge.version)), challenge)
    if is_new or extract:  # a cycle's is recorded regardless, so that the policy doesn't ask for it again
        record_challenge(workspace.ledger, challenge)
    return challenge
