// Every topic.
MATCH (thread:Thread)
RETURN collect(thread.topic)
