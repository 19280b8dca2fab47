// The sources of the facts about some entities, which a new alias bears on.
// $keys: entity keys.
UNWIND $keys AS key
MATCH (entity:Entity {key: key})
WITH entity MATCH (entity)<-[:SUBJECT|OBJECT]-(fact)
WITH DISTINCT fact MATCH (fact)<-[:ASSERTS]-(source)
RETURN collect(DISTINCT source.id)
