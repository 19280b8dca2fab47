// The threads that a process which died had yet to plan again.
MATCH (store:Store)
RETURN coalesce(store.rerouted, [])
