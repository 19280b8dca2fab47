// The line of an episode or a lesson and whether it is unmerged, in a list that is empty if there is none.
// $id: its node id.
MATCH (record:Record {id: $id})
RETURN collect([record.record, record.unmerged IS NOT NULL])
