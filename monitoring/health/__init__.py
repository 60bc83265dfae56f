"""Model health: the scores as issued, held against who then left."""
