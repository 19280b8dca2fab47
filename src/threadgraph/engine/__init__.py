"""Running FalkorDB, or reaching one by URL. Only `connection` imports outside the stdlib."""
