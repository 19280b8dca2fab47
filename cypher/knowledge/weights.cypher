// The weights of those of some facts that exist.
// $ids: fact ids.
UNWIND $ids AS id
MATCH (fact:Fact {id: id})
RETURN collect([id, fact.weight])
