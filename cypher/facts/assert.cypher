// Replace what some sources assert, and flag each fact that gains or loses by it.
// $sources: [key, extraction marks]. $entities: [key, id, terms].
// $facts: [id, subject key, object key].
// $assertions: [source key, fact id, properties]. A source's key is its entry key or record id.
CALL {
  UNWIND $sources AS row
  OPTIONAL MATCH (entry:Entry {key: row[0]})
  OPTIONAL MATCH (record:Record {id: row[0]})
  WITH row, coalesce(entry, record) AS source WHERE source IS NOT NULL
  SET source.mined = [mark IN coalesce(source.mined, []) WHERE NOT mark IN row[1]] + row[1]
  WITH source MATCH (source)-[old:ASSERTS]->(fact:Fact)
  SET fact.unweighed = true
  DELETE old
}
CALL {
  UNWIND $entities AS row
  MERGE (entity:Entity {key: row[0]}) ON CREATE SET entity.id = row[1], entity.terms = row[2]
}
CALL {
  UNWIND $facts AS row
  OPTIONAL MATCH (known:Fact {id: row[0]})
  WITH row, known WHERE known IS NULL
  MATCH (subject:Entity {key: row[1]}) WITH row, subject MATCH (object:Entity {key: row[2]})
  CREATE (subject)<-[:SUBJECT]-(:Fact {id: row[0], unweighed: true})-[:OBJECT]->(object)
}
CALL {
  UNWIND $assertions AS row
  OPTIONAL MATCH (entry:Entry {key: row[0]})
  OPTIONAL MATCH (record:Record {id: row[0]})
  WITH row, coalesce(entry, record) AS source WHERE source IS NOT NULL
  MATCH (fact:Fact {id: row[1]})
  CREATE (source)-[asserts:ASSERTS]->(fact)
  SET asserts = row[2], fact.unweighed = true
}
