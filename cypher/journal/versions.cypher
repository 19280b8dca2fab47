// How many times lines were added to the journal, and how many times facts were weighed.
MATCH (store:Store)
RETURN coalesce(store.journal_version, 0), coalesce(store.facts_version, 0)
