// Remove the facts that have lost all their evidence, and the entities that leaves without a fact.
// Returns how many facts.
OPTIONAL MATCH (fact:Fact {lost: true}) WHERE indegree(fact) = 0
OPTIONAL MATCH (fact)-[:SUBJECT|OBJECT]->(entity)
WITH collect(DISTINCT fact) AS lost, collect(DISTINCT entity) AS entities
CALL { WITH lost UNWIND lost AS fact DETACH DELETE fact }
CALL { WITH entities UNWIND entities AS entity WITH entity WHERE indegree(entity) = 0 DELETE entity }
RETURN size(lost)
