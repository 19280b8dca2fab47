"""Writing to threads and reading them."""
