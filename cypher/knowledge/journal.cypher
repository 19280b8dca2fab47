// Every line of the journal, and the home of each.
OPTIONAL MATCH (record:Record)
WITH collect(record.record) AS records, collect(record.home) AS record_homes
OPTIONAL MATCH (note:Note)
WITH records, record_homes, collect(note.record) AS notes, collect(note.home) AS note_homes
RETURN records + notes, record_homes + note_homes
