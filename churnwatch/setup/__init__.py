"""What `init` works out about a bank's files."""
