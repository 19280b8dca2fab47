// The lessons that have no vector from a model.
// $model: that model.
MATCH (record:Record) WHERE record.kind = 'procedural' AND coalesce(record.vector_model, '') <> $model
RETURN collect([record.id, record.text])
