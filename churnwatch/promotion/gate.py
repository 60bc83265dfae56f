"""The gate: whether a candidate goes live."""

from functools import partial

import pandas as pd

from churnwatch.history.loading import load_history
from churnwatch.history.snapshot import read_snapshot, read_validated
from churnwatch.promotion.candidate import candidate_fingerprint, describe_attempt, store_candidate
from churnwatch.promotion.comparison import Side, gate_rows, hear_challenge
from churnwatch.promotion.standing import barred_columns, is_stale
from churnwatch.store.challenges import Attempt, Challenge, Comparison, Outcome, Promotion, lineage
from churnwatch.store.ledger import Entry, Ledger
from churnwatch.store.versions import Version, earlier_challenge, find_champion
from churnwatch.workspace import Workspace


def challenge_champion(workspace: Workspace, extract: str | None) -> Challenge:
    """A candidate that has been to the gate before gives no new version. Nothing is recorded yet."""
    champion, known_as = find_champion(workspace), candidate_fingerprint(workspace)
    attempt = describe_attempt(workspace, read_snapshot(workspace))
    occasion = {"attempt": attempt, "extract": extract, "against": champion.name if champion else None}
    if earlier := earlier_challenge(workspace, known_as):
        reason = f"the same data and settings already gave {earlier.version}"
        return Challenge(
            version=earlier.version, outcome="keep", reason=reason, roc_auc=earlier.roc_auc, **occasion
        )
    challenger = store_candidate(workspace)
    outcome, reason, comparison = _judge(workspace, challenger, champion, attempt)
    return Challenge(
        version=challenger.name,
        fingerprint=known_as,
        outcome=outcome,
        reason=reason,
        roc_auc=challenger.evaluation.metrics.roc_auc,
        comparison=comparison,
        **occasion,
    )


def record_challenge(ledger: Ledger, challenge: Challenge) -> None:
    """A winner goes live in the same write."""
    entries: list[Entry] = [challenge]
    if challenge.version and challenge.outcome in ("first_model", "promoted"):
        live = [*lineage(ledger), challenge.version]
        entries.append(Promotion(action="gate", lineage=live, who="churnwatch", why=challenge.reason))
    ledger.add(*entries)


def _judge(
    workspace: Workspace, challenger: Version, champion: Version | None, attempt: Attempt
) -> tuple[Outcome, str, Comparison | None]:
    if not challenger.evaluation.metrics.beats_chance:
        return "rejected", "it is not clearly better than chance", None
    manual = workspace.settings.promotion.approval == "manual"
    if champion is None:
        return "awaiting_approval" if manual else "first_model", "it is clearly better than chance", None
    if barred := barred_columns(champion, workspace.settings):
        # A leak would win any comparison, and the extracts may no longer have the column.
        reason = f"model {champion.name} uses {', '.join(barred)}, which the settings now leave out"
        return "awaiting_approval" if manual else "promoted", reason, None

    known, macro = read_validated(workspace).pinned, pd.read_parquet(workspace.pipeline / "macro.parquet")

    def side(version: Version) -> Side:
        return version.model, version.spec, load_history(workspace, known, version.spec.columns, macro)

    newest = partial(gate_rows, side(champion), side(challenger))
    stale = is_stale(workspace.ledger, champion.name, attempt)
    comparison = hear_challenge(newest, workspace.settings.promotion, stale=stale)
    outcome: Outcome = "rejected" if not comparison.wins else "awaiting_approval" if manual else "promoted"
    return outcome, comparison.reason, comparison
