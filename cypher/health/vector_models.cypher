// The models that have embedded any entry.
MATCH (entry:Entry)
RETURN collect(DISTINCT entry.vector_model)
