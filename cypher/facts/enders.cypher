// The facts that end others, such as a new value, with their observations.
MATCH (fact:Fact {ends_others: true})
RETURN collect(fact.packed), collect(fact.sightings)
