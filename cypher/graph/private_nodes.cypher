// The internal ids of private conversations, and of the nodes that nothing else names.
CALL {
  MATCH (thread:Thread) WHERE thread.local AND thread.source_kind = 'conversation'
  WITH thread MATCH (thread)-[:CONTAINS*0..1]->(node)
  RETURN collect(id(node)) AS conversations
}
CALL {
  MATCH (thread:Thread) WHERE thread.local AND thread.source_kind = 'conversation'
  WITH thread MATCH (thread)-[:CONTAINS]->()-[:CITES]->(file)
  WITH DISTINCT file MATCH (file)<-[:CITES]-(entry)
  WITH file, count(CASE WHEN entry.local AND entry.source_kind = 'conversation' THEN null ELSE 1 END) AS others
  WHERE others = 0
  RETURN collect(id(file)) AS files
}
CALL { MATCH (fact:Fact) WHERE fact.is_private RETURN collect(id(fact)) AS facts }
CALL { MATCH (entity:Entity) WHERE entity.is_private RETURN collect(id(entity)) AS entities }
RETURN conversations + files + facts + entities
