// The edges at some nodes, in either direction: [node, type, whether outward, far nodes].
// A fact that is retracted or has lost its evidence, and an unmerged entry, lead nowhere.
// Two commits are not related by their month, so that edge counts only if no other is asked for.
// $nodes: internal ids. $via: edge types.
UNWIND $nodes AS handle
MATCH (node) WHERE id(node) = handle
WITH node
MATCH (node)-[edge]-(far)
WHERE type(edge) IN $via AND far.retracted_at IS NULL AND far.unmerged IS NULL
  AND coalesce(far.weight, 1) > 0
  AND (type(edge) <> 'CONTAINS' OR size($via) = 1 OR coalesce(far.source_kind, '') <> 'commit')
WITH id(node) AS near, type(edge) AS kind, id(startNode(edge)) = id(node) AS is_outward,
     collect(id(far)) AS far
RETURN collect([near, kind, is_outward, far])
