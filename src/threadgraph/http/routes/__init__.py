"""The routes. Each of those under /v1 is named as the verb that it calls."""
