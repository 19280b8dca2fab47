// What some threads are about: [topic, internal id, title, a text and the vectors of each entry].
// A long thread gives a sample, spread evenly over it.
// $keys: thread keys. $most: entries from each. $model: whose vectors to give, or null for none.
UNWIND $keys AS key
MATCH (thread:Thread {key: key})
WITH thread, 1 + (thread.entry_count - 1) / $most AS stride
OPTIONAL MATCH (thread)-[:CONTAINS]->(entry) WHERE entry.index % stride = 0
WITH thread, entry ORDER BY entry.index
WITH thread, collect([entry.title, left(entry.body, 1500)]) AS texts,
     collect(CASE WHEN entry.vector_model = $model AND entry.vectors <> '' THEN entry.vectors END)
     AS vectors
RETURN collect([thread.topic, id(thread), thread.title, texts, vectors])
