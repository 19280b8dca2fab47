// Which of some entry ids belong to other threads.
// $ids: entry ids. $key: this thread's key.
UNWIND $ids AS id
MATCH (entry:Entry {entry_id: id}) WHERE entry.thread_key <> $key
RETURN collect(id)
