// Leave the task that derives the facts of every source that asserts one.
OPTIONAL MATCH (:Fact)<-[:ASSERTS]-(source)
WITH collect(DISTINCT source.id) AS sources
MATCH (store:Store)
SET store.revision = store.revision + 1
CREATE (:Due {revision: store.revision, arrived: sources, forgotten: []})
