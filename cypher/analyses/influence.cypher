// The most influential entries, by PageRank over the references between entries.
// $limit = 20: how many.
// then: add the standing of entry_id
// The engine gives nodes of other labels a share too, so the scores are scaled to add up to 1.
CALL algo.pageRank('Entry', 'REFERENCES') YIELD node, score
WITH sum(score) AS total,
     collect(CASE WHEN indegree(node, 'REFERENCES') > 0 THEN [node, score] END) AS cited
UNWIND cited AS pair
WITH pair[0] AS entry, round(pair[1] / total * 1000000) / 1000000 AS pagerank
ORDER BY pagerank DESC, entry.entry_id LIMIT $limit
RETURN pagerank, indegree(entry, 'REFERENCES') AS cited_by, entry.thread_topic AS thread,
       entry.title AS title, entry.entry_id AS entry_id
