"""The graph. Only this package speaks Cypher, through the templates in `cypher/`."""
