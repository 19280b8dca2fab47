// Flag the facts that a retraction bears on, also where an alias has given one another id.
// $claims: the ids that it names. $keys: the keys of the entities that have an alias.
CALL { UNWIND $claims AS id MATCH (fact:Fact {id: id}) SET fact.unweighed = true }
CALL {
  UNWIND $keys AS key
  MATCH (entity:Entity {key: key})
  WITH entity MATCH (entity)<-[:SUBJECT|OBJECT]-(fact)
  WITH fact MATCH (fact)<-[asserts:ASSERTS]-() WHERE asserts.stated IN $claims
  SET fact.unweighed = true
}
