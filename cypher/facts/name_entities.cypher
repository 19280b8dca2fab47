// Name each flagged entity by its commonest spelling, so that every clone names it alike.
// A private fact's spelling counts only if there is no other, and then the entity is private too.
MATCH (entity:Entity {unnamed: true})
OPTIONAL MATCH (entity)<-[role:SUBJECT|OBJECT]-(fact) WHERE fact.weight > 0
WITH entity, CASE type(role) WHEN 'SUBJECT' THEN fact.subject ELSE fact.object END AS name,
  coalesce(fact.is_private, false) AS is_private
WITH entity, name, is_private, count(name) AS uses ORDER BY is_private, uses DESC, name
WITH entity, collect(name) AS names, collect(is_private) AS privacy
SET entity.name = names[0], entity.is_private = privacy[0], entity.unnamed = null
