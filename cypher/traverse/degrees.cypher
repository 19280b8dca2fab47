// How many edges some nodes have, as [internal id, count].
// $nodes: internal ids. $via: edge types.
UNWIND $nodes AS handle
MATCH (node) WHERE id(node) = handle
RETURN collect([handle, indegree(node, $via) + outdegree(node, $via)])
