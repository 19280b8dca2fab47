// Some facts, each with its opposite if that was ever stated.
// $ids: fact ids.
UNWIND $ids AS id
MATCH (fact:Fact {id: id}) WHERE fact.weight > 0
WITH DISTINCT fact.claim AS claim
MATCH (either:Fact {claim: claim}) WHERE either.weight > 0
RETURN collect(either.packed)
