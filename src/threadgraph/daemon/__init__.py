"""The background process, its engine and its workers.

Nothing here imports the library: a worker is given the function that it runs.
"""
