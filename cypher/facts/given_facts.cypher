// The ids of the heaviest facts that writers gave.
// $most: how many.
MATCH (fact:Fact {is_given: true}) WHERE fact.weight > 0
WITH fact ORDER BY fact.weight DESC, fact.instant, fact.id LIMIT $most
RETURN collect(fact.id)
