// The internal ids of the nodes that callers know by id.
// $thread, $entity: keys. $entry: entry ids. $file: paths. $fact, $record: node ids.
CALL {
  UNWIND $thread AS key MATCH (node:Thread {key: key}) RETURN node
  UNION ALL UNWIND $entry AS id MATCH (node:Entry {entry_id: id}) RETURN node
  UNION ALL UNWIND $file AS path MATCH (node:File {path: path}) RETURN node
  UNION ALL UNWIND $fact AS id MATCH (node:Fact {id: id}) RETURN node
  UNION ALL UNWIND $record AS id MATCH (node:Record {id: id}) RETURN node
  UNION ALL UNWIND $entity AS key MATCH (node:Entity {key: key}) RETURN node
}
RETURN collect(DISTINCT id(node))
