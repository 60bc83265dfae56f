"""What `init` works out about raw tables: which is which, how they join, and what their columns are for."""
