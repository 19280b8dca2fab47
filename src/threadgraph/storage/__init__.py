"""The graph (`falkordb`), its copy in files (`mirror`), and what keeps them in step (`sync`)."""
