// How many entries each model has embedded.
MATCH (entry:Entry) WHERE entry.vector_model IS NOT NULL
WITH entry.vector_model AS model, count(entry) AS entries
RETURN collect([model, entries])
