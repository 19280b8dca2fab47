// Every lesson, with its vector if it has one from the model in use.
// $model: that model.
MATCH (record:Record) WHERE record.kind = 'procedural' AND record.unmerged IS NULL
RETURN collect([record.record, CASE record.vector_model WHEN $model THEN record.vectors END])
