// Each entity with its number of facts, most first.
MATCH (fact:Fact)-[:SUBJECT|OBJECT]->(entity:Entity)
WHERE fact.weight > 0 AND fact.retracted_at IS NULL
WITH entity, count(DISTINCT fact) AS facts ORDER BY facts DESC, entity.id
RETURN collect([entity.id, entity.name, facts])
