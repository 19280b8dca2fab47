// What changes when anything that a reader sees does. Embedding and the like leave it alone.
OPTIONAL MATCH (ledger:Ledger)
WITH max(ledger.revision) AS written
CALL { MATCH (fact:Fact) RETURN count(fact) AS facts }
MATCH (store:Store)
RETURN [store.epoch, written, facts, store.journal_version, store.sources]
