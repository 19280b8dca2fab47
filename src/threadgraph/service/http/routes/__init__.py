"""The routes under /v1. Each is named as the verb that it calls."""
