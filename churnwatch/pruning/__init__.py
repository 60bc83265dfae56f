"""Removing customers from all that Churnwatch wrote, by date or by key."""
