// What some threads have parked for another, and their tombstones: [thread key, line].
// $keys: those threads. $kinds: the two kinds of event.
UNWIND $keys AS key
MATCH (event:Event {thread_key: key}) WHERE event.kind IN $kinds
RETURN collect([key, event.record])
