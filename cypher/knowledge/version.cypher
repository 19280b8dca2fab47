// A number that rises whenever the journal or a fact changes, and only then.
MATCH (store:Store)
RETURN coalesce(store.knowledge_version, 0)
