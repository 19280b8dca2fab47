// The revision of every thread, forgotten ones too.
MATCH (ledger:Ledger)
RETURN collect(ledger.key), collect(ledger.topic), collect(ledger.revision)
