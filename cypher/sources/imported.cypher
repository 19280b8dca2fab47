// The keys of the threads that `import` copied from documents and memory files, on any branch.
MATCH (thread:Thread) WHERE thread.source_kind IN ['document', 'memory'] AND thread.local IS NULL
RETURN collect(thread.key)
