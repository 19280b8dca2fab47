// The facts that share most words with a query, and those that some entries assert.
// $terms: the query's terms. $entries: entry keys. $most: how many by words.
CALL {
  MATCH (fact:Fact) WHERE any(term IN $terms WHERE term IN fact.terms)
  WITH fact, size([term IN $terms WHERE term IN fact.terms]) AS shared
  ORDER BY shared DESC, fact.weight DESC, fact.id LIMIT $most
  RETURN fact.id AS id
  UNION
  UNWIND $entries AS key MATCH (:Entry {key: key})-[:ASSERTS]->(fact:Fact) RETURN fact.id AS id
}
RETURN collect(id)
