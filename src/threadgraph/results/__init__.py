"""What the verbs return. `--json` prints these."""
