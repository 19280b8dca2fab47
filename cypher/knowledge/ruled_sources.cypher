// The sources of the evidence that a new alias or retraction bears on.
// $entities: entity keys. $claims: claim digests.
MATCH (source)-[asserts:ASSERTS]->(fact:Fact)-[:SUBJECT|OBJECT]->(entity:Entity)
WHERE entity.key IN $entities OR asserts.stated IN $claims OR fact.id IN $claims
RETURN collect(DISTINCT source.id)
