// The facts whose entities share most with a query, where a word that many have counts for less.
// $terms: the query's terms. $most: how many. Of the entities with a common word, the
// shortest names are enough: a longer one that matters is found by its other words.
UNWIND $terms AS term
CALL {
  WITH term MATCH (entity:Entity) WHERE term IN entity.terms
  RETURN entity ORDER BY size(entity.terms), entity.id LIMIT 500
}
WITH term, entity MATCH (entity)<-[:SUBJECT|OBJECT]-(fact)
WITH term, collect(DISTINCT fact) AS having
WITH having, 1 / log(2 + size(having)) AS rarity
UNWIND having AS fact
WITH fact, sum(rarity) AS score WHERE fact.weight > 0
WITH fact ORDER BY score DESC, fact.weight DESC, fact.last_seen DESC, fact.id LIMIT $most
RETURN collect(fact.id)
