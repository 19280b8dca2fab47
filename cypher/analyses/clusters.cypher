// Groups of threads that link to each other, each with a label.
// then: cluster by links
// That step groups the rows below: two topics, and how strongly they are joined.
MATCH (entry)-[link:REFERENCES|SUPERSEDES|AMENDS]->(target)
WITH entry.thread_topic AS thread, coalesce(target.thread_topic, target.topic) AS other,
     count(link) AS links
WHERE thread <> other
RETURN thread, other, links ORDER BY thread, other
