// Store a thread's extractive summary, unless the thread changed meanwhile.
// $key: the thread's key. $digest: the text that it summarises. $summary: the summary.
MATCH (store:Store), (thread:Thread {key: $key}) WHERE thread.digest = $digest
SET store.revision = store.revision + 1
SET thread.summary = $summary, thread.summary_by = 'extract', thread.summary_of = $digest,
    thread.revision = store.revision
