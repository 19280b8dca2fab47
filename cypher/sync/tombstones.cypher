// Every tombstone, of threads and of the journal.
OPTIONAL MATCH (event:Event) WHERE event.kind = 'forget'
WITH collect(event.record) AS of_threads
OPTIONAL MATCH (note:Note) WHERE note.kind = 'forget'
WITH of_threads, collect(note.record) AS of_journal
RETURN of_threads + of_journal
