// Facts in conflict: a claim and its denial, where neither is retracted or out of force.
// A denial has its claim's id with an n added. Two that meet in one scope are each other's rivals.
MATCH (denial:Fact) WHERE denial.id ENDS WITH 'n'
UNWIND [left(denial.id, size(denial.id) - 1)] + coalesce(denial.rivals, []) AS denied
MATCH (other:Fact {id: denied}) WHERE denied + 'n' = denial.id OR denial.id IN other.rivals
UNWIND [other, denial] AS fact
WITH denial.id + denied AS claim, fact WHERE fact.retracted_at IS NULL
MATCH (fact)<-[:ASSERTS]-(source) WHERE indegree(source, 'SUPERSEDES') = 0
OPTIONAL MATCH (thread:Thread {key: source.thread_key})
WITH claim, fact, source, toLower(coalesce(thread.status, '')) AS status
WHERE NOT status IN [/*statuses_out_of_force*/]
WITH claim, fact, source ORDER BY source.instant DESC
WITH claim, fact, collect(source)[0] AS source
WITH claim, fact, source ORDER BY source.instant, fact.id
WITH claim, max(source.instant) AS latest, collect({
  text: fact.subject + ' ' + fact.predicate + ' ' + fact.object,
  date: left(source.timestamp, 10), source: source.id
}) AS sides
WHERE size(sides) = 2
WITH sides[0] AS first, sides[1] AS second, latest, claim ORDER BY latest DESC, claim
RETURN first.text AS earlier, second.text AS later, first.date AS earlier_date,
       second.date AS later_date, first.source AS earlier_source, second.source AS later_source
