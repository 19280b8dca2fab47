// Store the vectors of lessons.
// $rows: [node id, packed vector]. $model: the model that made them.
UNWIND $rows AS row
MATCH (record:Record {id: row[0]})
SET record.vectors = row[1], record.vector_model = $model
