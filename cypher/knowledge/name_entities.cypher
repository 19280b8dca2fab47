// Name each flagged entity by the first of its spellings, so that every clone names it alike.
MATCH (entity:Entity) WHERE entity.unnamed
OPTIONAL MATCH (fact:Fact)-[role]->(entity)
WITH entity, min(CASE type(role) WHEN 'SUBJECT' THEN fact.subject ELSE fact.object END) AS name
SET entity.name = name, entity.unnamed = null
