// Give facts what follows from their evidence, and flag their entities for naming.
// $facts: properties.
CALL { MATCH (store:Store) SET store.facts_version = coalesce(store.facts_version, 0) + 1 }
UNWIND $facts AS row
MATCH (fact:Fact {id: row.id})
// `lost` stands for a weight of 0, which an index misses once it was loaded from a snapshot.
SET fact += row, fact.unweighed = null, fact.lost = CASE row.weight WHEN 0 THEN true END
WITH fact MATCH (fact)-[:SUBJECT|OBJECT]->(entity:Entity)
WITH DISTINCT entity
SET entity.unnamed = true
