// How many edges some nodes have, as [internal id, count].
// $nodes: internal ids. $via: edge types.
UNWIND $nodes AS handle
MATCH (node) WHERE id(node) = handle
// indegree() would do, but on a large graph it can take a hundred times as long.
WITH handle, node OPTIONAL MATCH (node)-[edge]-()
WITH handle, sum(CASE WHEN type(edge) IN $via THEN 1 ELSE 0 END) AS edges
RETURN collect([handle, toInteger(edges)])
