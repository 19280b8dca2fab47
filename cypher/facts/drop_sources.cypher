// Remove forgotten records and all evidence from forgotten sources, and flag the facts that lost any.
// $ids: node ids.
CALL { UNWIND $ids AS id MATCH (record:Record {id: id}) DETACH DELETE record }
CALL { UNWIND $ids AS id MATCH (note:Note {source: id}) WHERE note.kind = 'evidence' DELETE note }
CALL {
  MATCH (fact:Fact) OPTIONAL MATCH (fact)<-[:ASSERTS]-(source)
  WITH fact, count(source) AS sources WHERE sources <> fact.asserted
  SET fact.unweighed = true
}
