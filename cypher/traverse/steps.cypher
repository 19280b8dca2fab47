// The edges at some nodes, in either direction: [node, far node, far id, type, whether outward].
// A fact that is retracted or has lost its evidence leads nowhere.
// $nodes: internal ids. $via: edge types.
UNWIND $nodes AS handle
MATCH (node) WHERE id(node) = handle
WITH node
MATCH (node)-[edge]-(far)
WHERE type(edge) IN $via AND far.retracted_at IS NULL AND coalesce(far.weight, 1) > 0
RETURN collect([id(node), id(far), far.id, type(edge), id(startNode(edge)) = id(node)])
