// The names of the entities that have some words in them, the most connected first.
// $terms: the words' terms. $most: how many.
UNWIND $terms AS term
MATCH (entity:Entity) WHERE term IN entity.terms
WITH entity, count(term) AS shared WHERE entity.name IS NOT NULL
WITH entity ORDER BY shared DESC, indegree(entity) DESC, entity.id LIMIT $most
RETURN collect(entity.name)
