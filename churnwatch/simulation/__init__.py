"""A simulated bank whose true risks are known, for the demo, the tests and the benchmarks."""

from churnwatch.simulation.bank import Bank
from churnwatch.simulation.delivery import delivered_extract, write_macro, write_month
from churnwatch.simulation.scenario import Scenario
from churnwatch.simulation.tables import RawTables, write_tables

__all__ = ["Bank", "RawTables", "Scenario", "delivered_extract", "write_macro", "write_month", "write_tables"]
