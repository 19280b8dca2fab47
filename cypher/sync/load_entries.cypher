// Some of a thread's entries with all of its events, in the form that load_threads gives.
// $key: the thread's key. $entries: entry keys.
MATCH (ledger:Ledger {key: $key})
CALL { UNWIND $entries AS key MATCH (entry:Entry {key: key}) RETURN collect(entry) AS entries }
CALL { MATCH (event:Event {thread_key: $key}) RETURN collect(event) AS events }
RETURN $key, ledger.topic, ledger.revision, null, ledger.unmerged,
       [entry IN entries | entry.record], [entry IN entries | entry.body],
       [entry IN entries | entry.home],
       [event IN events | event.record], [event IN events | event.home]
