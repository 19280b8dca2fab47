// The facts that an entity is the subject or the object of.
// $key: the entity's key.
MATCH (entity:Entity {key: $key})
WITH entity MATCH (entity)<-[:SUBJECT|OBJECT]-(fact) WHERE fact.weight > 0
RETURN collect(DISTINCT fact.packed)
