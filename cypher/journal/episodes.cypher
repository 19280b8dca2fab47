// The lines of some episodes and lessons of this checkout, in the order given.
// $ids: their ids.
UNWIND $ids AS id
MATCH (record:Record {id: id}) WITH record WHERE record.unmerged IS NULL
RETURN collect(record.record)
