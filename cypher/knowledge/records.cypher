// The lines of some episodes and lessons.
// $ids: node ids.
UNWIND $ids AS id
MATCH (record:Record {id: id})
RETURN collect(record.record)
