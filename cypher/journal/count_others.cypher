// How many records are not episodes. There are far fewer of them to count.
// $kind: the kind of an episode.
OPTIONAL MATCH (record:Record) WHERE record.kind < $kind OR record.kind > $kind
RETURN count(record)
