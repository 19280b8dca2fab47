"""The command line. It parses, calls one verb of the library, and prints."""
