// Each path that a decision cites, with the keys of those decisions.
MATCH (entry:Entry {decides: true})
WITH entry MATCH (entry)-[:CITES]->(file:File)
WITH file.path AS path, collect(entry.key) AS keys ORDER BY path
RETURN collect([path, keys])
