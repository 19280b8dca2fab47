"""Finding claims in text. Nothing is imported here, so that `names` stays cheap to load."""
