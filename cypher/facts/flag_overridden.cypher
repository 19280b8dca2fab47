// Flag the facts that a retraction bears on, also where an alias or a plural has given one another id.
// $claims: the ids that it names.
CALL { UNWIND $claims AS id MATCH (fact:Fact {id: id}) SET fact.unweighed = true }
CALL {
  MATCH (fact:Fact)<-[asserts:ASSERTS]-() WHERE asserts.stated IN $claims
  SET fact.unweighed = true
}
