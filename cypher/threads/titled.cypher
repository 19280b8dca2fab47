// The topics of the threads with a title, newest first.
// $title: in lower case.
MATCH (thread:Thread) WHERE toLower(thread.title) = $title
WITH thread ORDER BY thread.instant DESC
RETURN collect(thread.topic)
