// The facts that have lost all their evidence.
MATCH (fact:Fact {lost: true})
RETURN collect(fact.id)
