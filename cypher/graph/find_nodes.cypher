// The nodes that a typed name may mean, surest kind first. `#` stands for "not this kind".
// $thread, $entity: keys. $entries: spellings of an id. $file: a path. $fact, $record: node ids.
CALL {
  UNWIND $entries AS id MATCH (node:Entry {entry_id: id}) RETURN node, 0 AS rank
  UNION ALL MATCH (node:Thread {key: $thread}) RETURN node, 1 AS rank
  UNION ALL MATCH (node:File {path: $file}) RETURN node, 2 AS rank
  UNION ALL MATCH (node:Entity {key: $entity}) RETURN node, 3 AS rank
  UNION ALL MATCH (node:Fact {id: $fact}) RETURN node, 4 AS rank
  UNION ALL MATCH (node:Record {id: $record}) RETURN node, 5 AS rank
}
WITH node, rank WHERE node.unmerged IS NULL OR node:Entry
WITH node, rank ORDER BY rank, node.key
RETURN collect([id(node), node.id])
