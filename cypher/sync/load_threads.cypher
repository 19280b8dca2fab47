// The records of some threads, with the revision that a change to each must expect.
// $keys: thread keys. $checkout: whose markdown location to give.
UNWIND $keys AS key
MATCH (ledger:Ledger {key: key})
// Each list has a subquery of its own: as a grouping key it would be hashed for each row.
CALL { WITH key MATCH (event:Event {thread_key: key}) RETURN collect(event) AS events }
CALL {
  WITH key MATCH (:Thread {key: key})-[:CONTAINS]->(entry)
  RETURN [entry IN collect(entry) WHERE entry.local IS NULL] AS entries
}
CALL {
  WITH key, ledger UNWIND coalesce(ledger.unmerged, []) AS id
  MATCH (entry:Entry {key: key + '/' + substring(id, size('entry:'))}) WHERE entry.id = id
  RETURN collect(entry) AS unmerged
}
WITH key, ledger, events, entries + unmerged AS entries
OPTIONAL MATCH (seen:Seen {slot: $checkout + key})
RETURN collect([
  key, ledger.topic, ledger.revision, seen.markdown, ledger.unmerged,
  [entry IN entries | entry.record], [entry IN entries | entry.body],
  [entry IN entries | entry.home],
  [event IN events | event.record], [event IN events | event.home]
])
