// A local thread's source kind and source ref, or no row.
// $key: the thread's key.
MATCH (thread:Thread {key: $key}) WHERE thread.local
RETURN thread.source_kind, thread.source_ref
