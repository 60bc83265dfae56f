from churnwatch.runtime import provenance


def test_a_change_of_code_reaches_only_the_stages_that_use_it(monkeypatch):
    def fingerprints():
        return {
            stage: provenance.code_fingerprint.__wrapped__(f"tasks.stages.{stage}")
            for stage in ("train", "evaluate")
        }

    before, source = fingerprints(), provenance._source

    def changed_by(module):
        monkeypatch.setattr(provenance, "_source", lambda name: source(name) + "#" * (name == module))
        return {stage for stage, after in fingerprints().items() if after != before[stage]}

    assert changed_by("churnwatch.models.scorers.boosted") == {"train", "evaluate"}
    assert changed_by("churnwatch.evaluation.profit") == {"evaluate"}
    assert changed_by("monitoring.report.briefing") == set()
