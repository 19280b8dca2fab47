// The facts that an entity is the subject or the object of.
// $key: the entity's key. $quoted: whether to add the observations of each.
MATCH (entity:Entity {key: $key})
WITH entity MATCH (entity)<-[:SUBJECT|OBJECT]-(fact)
WITH DISTINCT fact WHERE fact.packed IS NOT NULL
RETURN collect(fact.packed), collect(CASE WHEN $quoted THEN fact.sightings END)
