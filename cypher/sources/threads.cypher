// The local threads of one kind: [key, the signature of what it was read from, its outline].
// $kind: the source kind.
MATCH (thread:Thread) WHERE thread.local AND thread.source_kind = $kind
RETURN collect([thread.key, coalesce(thread.signature, ''), coalesce(thread.outline, '')])
