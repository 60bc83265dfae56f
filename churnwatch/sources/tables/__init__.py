"""A bank's raw tables, rolled up into the same month-end rows that extracts give.

`deliveries` says which files a month-end follows from. `staging` cuts each into months, `merging` counts
every event once, `digests` totals a month by customer, `checks` finds what is broken, and `rollup` leads
through them. All that they write is named after what it follows from, so nothing is done twice.
"""
