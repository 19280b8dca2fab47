- id: threadgraph-check
  name: threadgraph check
  description: Stop a commit that repeats a reverted change or undoes a fix.
  entry: threadgraph check --staged --strict
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  require_serial: true
