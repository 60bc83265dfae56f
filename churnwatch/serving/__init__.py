"""The HTTP API: scores as issued, and scores for posted rows."""
