"""Walking the graph."""
