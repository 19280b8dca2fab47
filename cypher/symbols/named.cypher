// How many symbols have or had a name.
// $name: a name without its class.
MATCH (symbol:Symbol) WHERE $name IN symbol.names
RETURN count(symbol)
