// Flag every fact, and leave the task that weighs the flagged ones.
CALL { MATCH (fact:Fact) SET fact.unweighed = true }
MATCH (store:Store)
SET store.revision = store.revision + 1
CREATE (:Due {revision: store.revision, arrived: [], forgotten: []})
