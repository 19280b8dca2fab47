// Name each flagged entity by its commonest spelling, so that every clone names it alike.
MATCH (entity:Entity {unnamed: true})
OPTIONAL MATCH (entity)<-[role:SUBJECT|OBJECT]-(fact) WHERE fact.weight > 0
WITH entity, CASE type(role) WHEN 'SUBJECT' THEN fact.subject ELSE fact.object END AS name
WITH entity, name, count(name) AS uses ORDER BY uses DESC, name
WITH entity, collect(name) AS names
SET entity.name = names[0], entity.unnamed = null
