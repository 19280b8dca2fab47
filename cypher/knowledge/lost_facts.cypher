// The facts that have lost all their evidence.
MATCH (fact:Fact {weight: 0})
RETURN collect(fact.id)
