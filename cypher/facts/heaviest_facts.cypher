// The ids of the heaviest facts, in the order of a listing.
// $least: the lightest weight to look at. $most: how many.
MATCH (fact:Fact) WHERE fact.weight >= $least
WITH fact ORDER BY fact.weight DESC, fact.instant, fact.id LIMIT $most
RETURN collect(fact.id)
