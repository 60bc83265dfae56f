"""The `churnwatch` command."""
