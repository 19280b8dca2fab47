// Every symbol.
MATCH (symbol:Symbol)
RETURN collect([symbol.key, symbol.id, symbol.name, symbol.full_name, symbol.kind, symbol.path,
  symbol.names, symbol.removed])
