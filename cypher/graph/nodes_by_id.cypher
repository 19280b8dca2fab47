// The internal ids of the nodes that callers know by id.
// $thread, $entity: keys. $entry: entry ids. $file: paths. $person: names.
// $fact, $record, $symbol: node ids.
CALL {
  UNWIND $thread AS key MATCH (node:Thread {key: key}) RETURN node
  UNION ALL UNWIND $entry AS id MATCH (node:Entry {entry_id: id}) RETURN node
  UNION ALL UNWIND $file AS path MATCH (node:File {path: path}) RETURN node
  UNION ALL UNWIND $fact AS id MATCH (node:Fact {id: id}) RETURN node
  UNION ALL UNWIND $record AS id MATCH (node:Record {id: id}) RETURN node
  UNION ALL UNWIND $entity AS key MATCH (node:Entity {key: key}) RETURN node
  UNION ALL UNWIND $person AS name MATCH (node:Person {name: name}) RETURN node
  UNION ALL UNWIND $symbol AS id WITH id, split(substring(id, size('symbol:')), '::')[0] AS path
  MATCH (file:File {path: path})
  WITH id, file MATCH (file)-[:DEFINES]->(node) WHERE node.id = id RETURN node
}
RETURN collect(DISTINCT id(node))
