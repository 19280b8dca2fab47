// Apply one change to one thread, whole or not at all. Every append is this query.
// It returns no row if the thread's revision is not the expected one, so sending it twice is safe.
// $key, $topic, $expected: the thread and its revision.
// $thread: a list of its properties, empty if it has none. $retired: [$key] if it is forgotten.
// $created: entry properties. $updated: the same, in steps, as are those of $thread.
// $deleted, $rewired: entry keys.
// $events: event properties. $dropped_events: event ids.
// $unchain, $chain: [earlier key, later key]. $cites: [entry key, path].
// $to_threads, $to_entries, $supersedes, $amends, $may_replace: [entry key, target, mention].
// A link to a thread by an old name also has the node id of that name.
// $reroutes: whether other threads must follow. $gone: the keys of what leaves for another thread.
// $unmerged: the ids of the records that the checkout lacks, or null if those are as before.
// $detached, $attached: the keys of entries that leave or join it. $hidden: [$key] if the thread leaves.
// $tasks: properties of the work that this change leaves. $pending: [checkout] or [].
MATCH (store:Store)
OPTIONAL MATCH (current:Ledger {key: $key})
WITH store, current WHERE coalesce(current.revision, 0) = $expected
SET store.revision = store.revision + 1
WITH store, store.revision AS revision
SET store.reroute_at = CASE WHEN $reroutes THEN revision ELSE store.reroute_at END
WITH revision
MERGE (ledger:Ledger {key: $key})
SET ledger.revision = revision, ledger.topic = $topic,
    ledger.unmerged = coalesce($unmerged, ledger.unmerged)
WITH revision
CALL { UNWIND $unchain AS pair MATCH (:Entry {key: pair[0]})-[next:FOLLOWED_BY]->() DELETE next }
CALL {
  UNWIND $rewired AS key
  MATCH (:Entry {key: key})-[old:REFERENCES|SUPERSEDES|AMENDS|MAY_REPLACE|CITES]->()
  WHERE old.derived IS NULL
  DELETE old
}
/*include sync/remove_labels*/
CALL { UNWIND $deleted AS key MATCH (entry:Entry {key: key}) DETACH DELETE entry }
CALL { WITH revision UNWIND $gone AS key CREATE (:Gone {key: key, revision: revision}) }
CALL { UNWIND $retired AS key MATCH (thread:Thread {key: key}) DETACH DELETE thread }
CALL {
  WITH revision UNWIND $thread AS steps
  MERGE (thread:Thread {key: $key})
  SET thread.revision = revision
  FOREACH (step IN steps | SET thread += step)
  WITH thread, revision UNWIND $created AS row
  CREATE (thread)-[:CONTAINS]->(entry:Entry)
  SET entry = row, entry.revision = revision
}
CALL {
  WITH revision UNWIND $updated AS steps
  MATCH (entry:Entry {key: steps[0].key})
  SET entry.revision = revision
  FOREACH (step IN steps | SET entry += step)
}
CALL {
  UNWIND $detached AS key
  MATCH (entry:Entry {key: key})
  WITH entry MATCH (entry)<-[old:CONTAINS|REFERENCES|SUPERSEDES|AMENDS|MAY_REPLACE]-()
  DELETE old
}
CALL { UNWIND $hidden AS key MATCH (:Thread {key: key})<-[old:REFERENCES]-() DELETE old }
CALL {
  UNWIND $attached AS key
  MATCH (entry:Entry {key: key}) WITH entry MATCH (thread:Thread {key: $key})
  CREATE (thread)-[:CONTAINS]->(entry)
}
CALL {
  UNWIND $dropped_events AS id
  MATCH (event:Event {thread_key: $key}) WHERE event.id = id
  DELETE event
}
CALL { UNWIND $events AS row CREATE (event:Event) SET event = row }
CALL {
  UNWIND $chain AS pair
  MATCH (earlier:Entry {key: pair[0]}) MATCH (later:Entry {key: pair[1]})
  CREATE (earlier)-[:FOLLOWED_BY]->(later)
}
CALL {
  UNWIND $to_threads AS link
  MATCH (target:Thread {key: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:REFERENCES {mention: link[2], named: link[3]}]->(target)
}
CALL {
  UNWIND $to_entries AS link
  MATCH (target:Entry {entry_id: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:REFERENCES {mention: link[2]}]->(target)
}
CALL {
  UNWIND $supersedes AS link
  MATCH (target:Entry {entry_id: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:SUPERSEDES {mention: link[2]}]->(target)
}
CALL {
  UNWIND $amends AS link
  MATCH (target:Entry {entry_id: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:AMENDS {mention: link[2]}]->(target)
}
CALL {
  UNWIND $may_replace AS link
  MATCH (target:Entry {entry_id: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:MAY_REPLACE]->(target)
}
CALL {
  UNWIND $cites AS cite
  MERGE (file:File {path: cite[1]}) ON CREATE SET file.id = 'file:' + cite[1]
  SET file.only_committed = null
  WITH cite, file MATCH (entry:Entry {key: cite[0]})
  CREATE (entry)-[:CITES]->(file)
}
/*include sync/add_labels*/
CALL { WITH revision UNWIND $tasks AS row CREATE (due:Due) SET due = row, due.revision = revision }
CALL { UNWIND $pending AS checkout MERGE (:Pending {checkout: checkout, key: $key, topic: $topic}) }
RETURN revision
