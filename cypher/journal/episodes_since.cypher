// The lines of the episodes and lessons that changed after a revision.
// $since: that revision.
MATCH (record:Record) WHERE record.revision > $since
WITH record WHERE record.kind <> 'semantic'
RETURN collect(record.record)
