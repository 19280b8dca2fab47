// The facts whose evidence has changed.
MATCH (fact:Fact) WHERE fact.unweighed
RETURN collect(fact.id)
