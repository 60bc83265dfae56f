"""Faults in an extract's keys, labels and size, which need no contract to be seen."""

from datetime import date

from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.operation import InboxSettings
from churnwatch.sources.extracts import Summary
from churnwatch.store.records import Finding
from churnwatch.wording import count
from monitoring.findings import percent

STRAY_SHARE = 0.001  # of rows that may be exact repeats or lack a key; they are dropped and counted
STRAY_LABEL_SHARE = 0.01
MISSING_EVENTS = "missing_events"
# Nobody can be scored from such a file, so `accept` can't let it through.
FATAL = {"unreadable", "no_rows", "missing", MISSING_EVENTS}


def structure_faults(summary: Summary, columns: ColumnSettings) -> list[Finding]:
    of_events = [Finding(kind="events", columns=[], cause=cause) for cause in summary.event_faults]
    if summary.missing_events:
        return [Finding(kind=MISSING_EVENTS, columns=[], cause=summary.missing_events)]
    if not summary.rows:
        return [*of_events, Finding(kind="no_rows", columns=[], cause="The file has no customers in it.")]
    key, label, strays = columns.key, columns.label, STRAY_SHARE * summary.rows
    checks = [
        (summary.lacks_key, "missing", key, f"The column {key} is missing from the file."),
        (summary.blank_keys > strays, "keys", key, f"{key} is empty in {count(summary.blank_keys, 'row')}."),
        (
            summary.conflicting_keys > 0 or summary.repeated_keys > strays,
            "keys",
            key,
            f"{key} repeats in {count(summary.repeated_keys, 'row')}, but a customer should have one row.",
        ),
        (
            summary.unknown_labels > STRAY_LABEL_SHARE * summary.rows,
            "label",
            label,
            f"In {count(summary.unknown_labels, 'row')}, {label} is neither {columns.churned} (left) nor "
            f"{' or '.join(columns.stayed)} (stayed).",
        ),
    ]
    return of_events + [
        Finding(kind=kind, columns=[column], cause=cause) for holds, kind, column, cause in checks if holds
    ]


def sequence_faults(
    summary: Summary, last: Summary, last_date: date, settings: InboxSettings
) -> list[Finding]:
    """Against the last good extract. Growth is no fault."""
    if summary.content == last.content:
        cause = f"The file has the same content as that of {last_date}: it seems to have been sent again."
        return [Finding(kind="repeat", columns=[], cause=cause)]
    if (fall := 1 - summary.rows / last.rows) > settings.max_row_fall:
        cause = f"The file has {count(summary.rows, 'row')}, {percent(fall)} fewer than that of {last_date}."
        return [Finding(kind="row_fall", columns=[], cause=cause)]
    return []


def unless_accepted(faults: list[Finding], accepted: bool) -> list[Finding]:
    return [fault for fault in faults if not accepted or fault.kind in FATAL]


def reading_notes(summary: Summary) -> list[str]:
    """What was dropped or mended."""
    unlabelled = summary.rows - summary.churners - summary.stayers
    counted = {
        **summary.repairs,
        "repeated rows dropped": summary.repeated_keys,
        "rows without a key dropped": summary.blank_keys,
        "rows without a label, left out of training": unlabelled if summary.labelled else 0,
        **{f"unreadable cells in {column} taken as empty": n for column, n in summary.unreadable.items()},
    }
    notes = [f"{what[:1].upper()}{what[1:]}: {number:,}." for what, number in counted.items() if number]
    if not summary.labelled and summary.churners + summary.stayers:
        notes.append("The label column has one outcome only, so the extract counts as not yet labelled.")
    return notes


def as_spelled(findings: list[Finding], summary: Summary) -> list[Finding]:
    """Name columns as the file does."""
    return [
        finding.model_copy(update={"columns": [summary.spelling.get(c, c) for c in finding.columns]})
        for finding in findings
    ]
