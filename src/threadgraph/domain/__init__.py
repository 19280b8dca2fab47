"""Records, and the fold that makes threads and the journal of them. Pure."""
