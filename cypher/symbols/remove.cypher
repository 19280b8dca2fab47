// Remove some symbols.
// $keys: their keys.
UNWIND $keys AS key
MATCH (symbol:Symbol {key: key})
DETACH DELETE symbol
