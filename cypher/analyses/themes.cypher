// Groups of threads that are alike in meaning, linked or not, each with a label.
// then: cluster by meaning
// That step groups the topics in the first column below.
MATCH (thread:Thread) WHERE thread.unmerged IS NULL AND coalesce(thread.source_kind, '') <> 'commit'
RETURN thread.topic AS thread ORDER BY thread
