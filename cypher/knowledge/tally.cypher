// How many records there are, how many are episodes, and how many facts have evidence or none.
OPTIONAL MATCH (record:Record)
WITH count(record) AS records, count(CASE record.kind WHEN 'episodic' THEN 1 END) AS episodes
OPTIONAL MATCH (fact:Fact)
RETURN records, episodes,
       count(CASE WHEN fact.weight > 0 AND fact.retracted_at IS NULL THEN 1 END),
       count(CASE fact.weight WHEN 0 THEN 1 END)
