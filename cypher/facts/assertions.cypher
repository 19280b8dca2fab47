// What each source says of some facts.
// $ids: fact ids.
UNWIND $ids AS id
MATCH (fact:Fact {id: id})
WITH id, fact MATCH (fact)<-[asserts:ASSERTS]-(source)
RETURN collect([
  id, source.instant, source.id, asserts.quote, asserts.subject, asserts.predicate, asserts.object,
  asserts.stated, coalesce(asserts.is_given, false),
  CASE WHEN source.local THEN source.source_kind ELSE '' END, coalesce(asserts.reason, '')
])
