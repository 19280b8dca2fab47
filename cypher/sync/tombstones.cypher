// Every tombstone, of threads and of the journal.
CALL { MATCH (event:Event) WHERE event.kind = 'forget' RETURN collect(event.record) AS of_threads }
CALL { MATCH (note:Note) WHERE note.kind = 'forget' RETURN collect(note.record) AS of_journal }
RETURN of_threads + of_journal
