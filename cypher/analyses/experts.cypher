// Whom to ask: who changed it or wrote about it, weighted to recent work.
// $node: a file, a folder, a symbol, an entity or a thread.
// $days = null: only commits and entries of the last so many days.
// $half_life = 365: the days after which a commit or an entry counts half.
// $limit = 20: how many.
CALL {
  MATCH (file:File) WHERE $node = 'file:.' OR (file.id + '/') STARTS WITH ($node + '/')
  WITH file MATCH (file)<-[:CITES]-(entry) WHERE NOT entry:Document OR entry.decides
  RETURN entry
  UNION MATCH (symbol:Symbol) WHERE 'symbol:' + symbol.path + '::' + symbol.full_name = $node
  WITH symbol MATCH (symbol)<-[link:CHANGED|MENTIONS]-(entry)
  WHERE type(link) = 'CHANGED' OR entry.source_kind IS NULL OR entry.decides RETURN entry
  UNION MATCH (entity:Entity {id: $node})
  WITH entity MATCH (entity)<-[:SUBJECT|OBJECT]-(fact)<-[:ASSERTS]-(entry:Entry)
  WHERE fact.retracted_at IS NULL RETURN entry
  UNION MATCH (thread:Thread {id: $node}) WITH thread MATCH (thread)-[:CONTAINS]->(entry)
  RETURN entry
}
// Bots, merges and commits of over fifty files do not count. Co-authors do.
WITH entry WHERE entry.unmerged IS NULL AND coalesce(entry.file_count, 1) > 0
  AND (entry.source_kind IS NULL OR NOT entry.role IN ['bot', 'sweep', 'merge'])
  AND ($days IS NULL OR entry.instant / 1000 >= timestamp() - $days * 86400000)
OPTIONAL MATCH (entry)<-[:AUTHORED]-(person)
WITH entry, person WHERE person IS NULL OR NOT person.bot
// Any other entry is weighed as a commit of one file.
WITH coalesce(person.name, entry.agent) AS name, entry AS commit
WITH name, count(commit) AS written, count(commit.file_count) AS commits,
     count(commit.decides) AS decisions, left(max(commit.timestamp), 10) AS latest,
     count(DISTINCT CASE WHEN commit.file_count IS NULL THEN commit.thread_key END) AS threads,
/*include graph/work*/
WITH sum(work) AS total, collect({
  name: name, work: work, entries: written - commits, decisions: decisions, threads: threads,
  latest: latest, commits: commits
}) AS people
UNWIND people AS each
WITH each, total ORDER BY each.work DESC, each.name LIMIT $limit
RETURN each.name AS agent, each.entries AS entries, each.decisions AS decisions,
       each.threads AS threads, each.latest AS latest, each.commits AS commits,
       round(100 * each.work / total) / 100 AS share
