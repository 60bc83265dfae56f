"""What cannot be rebuilt: the ledger, model versions and scores as issued."""
