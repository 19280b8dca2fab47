// Every topic.
MATCH (thread:Thread) WHERE thread.unmerged IS NULL
RETURN collect(thread.topic)
