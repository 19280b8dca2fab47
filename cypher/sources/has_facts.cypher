// Whether any local entry has ever had evidence.
MATCH (store:Store)
RETURN store.has_local_facts IS NOT NULL
