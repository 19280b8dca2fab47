// The models that have embedded any entry. Private ones keep their vectors when an endpoint is set.
MATCH (entry:Entry) WHERE entry.local IS NULL OR entry.source_kind <> 'conversation'
RETURN collect(DISTINCT entry.vector_model)
