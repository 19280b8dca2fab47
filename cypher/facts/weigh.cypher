// Give facts what follows from their evidence, and flag their entities for naming.
// $facts: properties, in steps.
CALL { MATCH (store:Store) SET store.facts_version = coalesce(store.facts_version, 0) + 1 }
UNWIND $facts AS steps
MATCH (fact:Fact {id: steps[0].id})
// `lost` stands for a weight of 0, which an index misses once it was loaded from a snapshot.
SET fact.lost = CASE steps[0].weight WHEN 0 THEN true END
FOREACH (step IN steps + {unweighed: null} | SET fact += step)
WITH fact MATCH (fact)-[:SUBJECT|OBJECT]->(entity:Entity)
WITH DISTINCT entity
SET entity.unnamed = true
