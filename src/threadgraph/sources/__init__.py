"""Taking in what other tools wrote: one reader for each format, behind `importing`."""
