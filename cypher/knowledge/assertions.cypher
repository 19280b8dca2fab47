// What each source says of some facts.
// $ids: fact ids.
UNWIND $ids AS id
MATCH (source)-[asserts:ASSERTS]->(:Fact {id: id})
RETURN collect([
  id, source.id, source.instant, asserts.quote, asserts.subject, asserts.predicate, asserts.object,
  asserts.stated, asserts.extractor
])
