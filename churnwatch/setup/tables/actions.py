"""What an adviser should do when a feature of the events is the reason for a call."""

from churnwatch.settings.retention import RetentionSettings
from churnwatch.settings.tables import TableSettings
from churnwatch.vocabulary import mentions


def choose_actions(tables: TableSettings) -> dict[str, str]:
    """By the words in the features' titles: the default ones, and the bank's own for tables and kinds."""
    defaults = RetentionSettings().actions
    chosen = {
        "activity": defaults["active"],
        "silence": defaults["inactive"],
        "money": defaults["transactions"],
    }
    for table in tables.events:
        concept = "complaints" if mentions(table.name, "complaints") else table.activity and "transactions"
        chosen |= dict.fromkeys((table.name, *table.followed), defaults[concept]) if concept else {}
    return chosen | defaults
