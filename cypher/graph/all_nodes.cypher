// The internal ids of every node that is not our own bookkeeping, kind by kind.
// A fact of no weight has lost its evidence, and is about to be pruned.
CALL { MATCH (node:Thread) WHERE node.unmerged IS NULL RETURN collect(id(node)) AS threads }
CALL { MATCH (node:Entry) WHERE node.unmerged IS NULL RETURN collect(id(node)) AS entries }
CALL { MATCH (node:Record) WHERE node.unmerged IS NULL RETURN collect(id(node)) AS records }
CALL {
  MATCH (node:File)-[:CITES|DEFINES]-(other) WHERE other.unmerged IS NULL
  WITH DISTINCT node ORDER BY id(node) RETURN collect(id(node)) AS files
}
CALL {
  MATCH (node:Person)-[:AUTHORED]->(entry) WHERE entry.unmerged IS NULL
  WITH DISTINCT node ORDER BY id(node) RETURN collect(id(node)) AS people
}
CALL { MATCH (node:Symbol) RETURN collect(id(node)) AS symbols }
CALL { MATCH (node:Fact) WHERE node.weight > 0 RETURN collect(id(node)) AS facts }
CALL { MATCH (node:Entity) WHERE node.name IS NOT NULL RETURN collect(id(node)) AS entities }
RETURN threads + entries + records + files + facts + entities + people + symbols
