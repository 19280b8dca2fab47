// The facts whose evidence has changed.
MATCH (fact:Fact {unweighed: true})
RETURN collect(fact.id)
