"""Economic series, each value as it was known at the time."""

from churnwatch.macro.changes import MACRO_PREFIX, macro_changes
from churnwatch.macro.description import MacroReading, describe_macro
from churnwatch.macro.refresh import refresh_macro
from churnwatch.macro.releases import cut_macro

__all__ = ["MACRO_PREFIX", "MacroReading", "cut_macro", "describe_macro", "macro_changes", "refresh_macro"]
