"""The values that some arguments take. They stand apart, so that `--help` loads no capability."""

SEARCH_MODES = ("hybrid", "keyword", "semantic")
NODE_KINDS = ("thread", "entry", "file", "entity", "fact", "record")
EXPORT_FORMATS = ("graphml", "dot", "mermaid", "json", "html")
MEMORY_KINDS = ("episodic", "procedural")
OUTCOMES = {"success": True, "failure": False}
RELATIONS = ("references", "supersedes", "amends")
