// The person's words before some answers of an agent: [answer's key, prompt's key, its instant].
// $keys: the keys of turns.
UNWIND $keys AS key
MATCH (answer:Entry {key: key}) WHERE answer.file_refs IS NOT NULL AND size(answer.file_refs) > 0
WITH answer MATCH (answer)<-[:FOLLOWED_BY]-(prompt)
RETURN collect([answer.key, prompt.key, prompt.instant])
