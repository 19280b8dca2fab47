// Every topic, for suggestions and shell completion.
MATCH (thread:Thread)
RETURN collect(thread.topic)
