// Those of some facts that have evidence.
// $ids: fact ids. $quoted: whether to add the observations of each.
UNWIND $ids AS id
MATCH (fact:Fact {id: id}) WHERE fact.packed IS NOT NULL
RETURN collect(fact.packed), collect(CASE WHEN $quoted THEN fact.sightings END)
