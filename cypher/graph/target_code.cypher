// The code that is meant: the files at $target, or the symbol whose PATH::NAME that is.
CALL {
  MATCH (code:File)
  WHERE code.path = $target OR (code.deleted IS NULL
    AND ($target IS NULL OR code.path STARTS WITH ($target + '/')))
  RETURN code
  UNION ALL MATCH (file:File {path: split(coalesce($target, '#'), '::')[0]})
  WITH file MATCH (file)-[:DEFINES]->(code) WHERE code.path + '::' + code.full_name = $target
  RETURN code
}
WITH code
