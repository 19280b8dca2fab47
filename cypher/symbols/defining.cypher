// The paths of the files that define a name.
// $name: a name without its class.
MATCH (symbol:Symbol) WHERE $name IN symbol.names
WITH symbol WHERE symbol.name = $name AND symbol.removed IS NULL
RETURN collect(DISTINCT symbol.path)
