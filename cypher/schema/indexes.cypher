// The range indexes, one statement each. There are no unique constraints: an empty or padded
// value under one crashes the engine, and every write checks its thread's revision instead.
// Every label that is merged needs one: two first MERGEs of an unknown label can both create.
CREATE INDEX FOR (n:Store) ON (n.id);
CREATE INDEX FOR (n:Pending) ON (n.checkout);
CREATE INDEX FOR (n:Model) ON (n.name);
CREATE INDEX FOR (n:Thread) ON (n.key, n.revision);
CREATE INDEX FOR (n:Entry) ON (n.key, n.entry_id, n.revision);
CREATE INDEX FOR (n:Entry) ON (n.decides, n.states);
CREATE INDEX FOR (n:Fact) ON (n.ends_others, n.is_given);
CREATE INDEX FOR (n:Event) ON (n.thread_key);
CREATE INDEX FOR (n:Ledger) ON (n.key);
CREATE INDEX FOR (n:Seen) ON (n.slot);
CREATE INDEX FOR (n:File) ON (n.path);
CREATE INDEX FOR (n:Person) ON (n.name);
CREATE INDEX FOR (n:Symbol) ON (n.key, n.names);
CREATE INDEX FOR (n:Record) ON (n.id, n.revision, n.kind);
CREATE INDEX FOR (n:Note) ON (n.id, n.source);
CREATE INDEX FOR (n:Fact) ON (n.id, n.weight, n.unweighed, n.lost);
CREATE INDEX FOR (n:Entity) ON (n.key, n.terms, n.unnamed);
