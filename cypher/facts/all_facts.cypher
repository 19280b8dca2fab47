// Every fact that has evidence.
// $quoted: whether to add the observations of each.
MATCH (fact:Fact) WHERE fact.packed IS NOT NULL
RETURN collect(fact.packed), collect(CASE WHEN $quoted THEN fact.sightings END)
