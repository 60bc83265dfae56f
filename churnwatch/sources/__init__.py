"""The bank's files: the inbox, extracts, side files, SQL, and the cache of what was read."""
