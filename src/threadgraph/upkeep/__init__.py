"""Looking after a whole store: its figures, its health, and importing others."""
