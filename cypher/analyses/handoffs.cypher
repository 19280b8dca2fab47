// Who hands off to whom: turns from one writer to the next, and `handoff` notes.
CALL {
  MATCH (entry:Entry)-[:FOLLOWED_BY]->(next) WHERE entry.agent <> next.agent AND entry.source_kind IS NULL
  RETURN entry.agent AS giver, next.agent AS taker, entry.thread_key AS thread, 1 AS turn
  UNION ALL MATCH (entry:Entry) WHERE entry.title STARTS WITH 'Handoff to ' AND entry.unmerged IS NULL
  RETURN entry.agent AS giver, substring(entry.title, size('Handoff to ')) AS taker,
         entry.thread_key AS thread, 0 AS turn
}
WITH giver, taker, toInteger(sum(turn)) AS turns, toInteger(sum(1 - turn)) AS handoffs,
     count(DISTINCT thread) AS threads
RETURN giver, taker, turns, handoffs, threads
ORDER BY turns + handoffs DESC, giver, taker
