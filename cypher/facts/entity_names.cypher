// The name of every entity, to tell what a misspelt one meant.
MATCH (entity:Entity)
RETURN collect(entity.name)
