"""`init`, following documents and history in place, and `import` with a reader for each format."""
