"""Finding entries: by words, by meaning, and by where they stand in the graph."""
