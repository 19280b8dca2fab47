// The node ids of the local threads and entries of some kinds.
// $kinds: source kinds. $asserting: only the entries that assert a fact.
MATCH (thread:Thread) WHERE thread.local AND thread.source_kind IN $kinds
WITH thread MATCH (thread)-[:CONTAINS*0..1]->(node)
WHERE NOT $asserting OR (node.mined IS NOT NULL AND outdegree(node, 'ASSERTS') > 0)
RETURN collect(node.id)
