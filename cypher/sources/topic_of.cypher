// The topics of the threads that were read from one path, URL or id.
// $ref: that source ref.
MATCH (thread:Thread) WHERE thread.source_ref = $ref AND thread.unmerged IS NULL
RETURN collect(thread.topic)
