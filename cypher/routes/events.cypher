// The renames and moves that count in this checkout.
MATCH (event:Event) WHERE event.kind IN ['rename', 'move']
WITH event MATCH (ledger:Ledger {key: event.thread_key})
WHERE NOT event.id IN coalesce(ledger.unmerged, [])
RETURN collect(event.record)
