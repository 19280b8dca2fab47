// Remove the facts that have lost all their evidence, and the entities that leaves without a fact.
// Returns how many facts.
OPTIONAL MATCH (fact:Fact) WHERE fact.weight = 0 AND indegree(fact) = 0
WITH collect(fact) AS lost
CALL { WITH lost UNWIND lost AS fact DETACH DELETE fact }
CALL { MATCH (entity:Entity) WHERE indegree(entity) = 0 DELETE entity }
RETURN size(lost)
