// Remove the files that no entry cites any more.
MATCH (file:File) WHERE indegree(file) = 0
DELETE file
