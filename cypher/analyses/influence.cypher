// The most influential entries, by PageRank over the references between entries.
// $limit = 20: how many.
CALL algo.pageRank('Entry', 'REFERENCES') YIELD node, score
WITH node, score, indegree(node, 'REFERENCES') AS cited_by WHERE cited_by > 0
WITH node, round(score * 1000000) / 1000000 AS pagerank, cited_by
ORDER BY pagerank DESC, node.entry_id LIMIT $limit
RETURN pagerank, cited_by, node.thread_topic AS thread, node.title AS title,
       node.entry_id AS entry_id
