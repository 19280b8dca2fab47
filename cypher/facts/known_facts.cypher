// Those of some facts that exist, even if they have lost their evidence.
// $ids: fact ids.
UNWIND $ids AS id
MATCH (fact:Fact {id: id})
RETURN collect(id)
