// The packed form of every fact that has evidence.
MATCH (fact:Fact) WHERE fact.weight > 0
RETURN collect(fact.packed)
