// How many threads, entries, and episodes or lessons only other branches have.
CALL { MATCH (thread:Thread) WHERE thread.unmerged RETURN count(thread) AS threads }
CALL {
  MATCH (ledger:Ledger) UNWIND coalesce(ledger.unmerged, []) AS id
  WITH id WHERE id STARTS WITH 'entry:' RETURN count(id) AS entries
}
CALL { MATCH (record:Record) WHERE record.unmerged RETURN count(record) AS records }
RETURN threads, entries, records
