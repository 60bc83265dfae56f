"""How a candidate becomes a version, and a version goes live."""
