"""The background process, its workers, and the launcher that hands commands to them.

Nothing here imports the library: a worker is given the function that it runs.
"""
