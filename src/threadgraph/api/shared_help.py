"""The help of the arguments that several verbs take. A verb's own docstring overrides it."""

SHARED_HELP = {
    # Writing to a thread.
    "topic": "The thread's name.",
    "title": "One line that says what the entry is about.",
    "body": "The text, in markdown.",
    "agent": "Who writes, as Name or 'Name (tag)'. THREADGRAPH_AGENT sets the default.",
    "role": "Usually planner, critic, implementer, tester, pm or scribe.",
    "entry_type": "Usually Note, Plan, Decision, PR or Closure.",
    "status": "Give the thread this status.",
    "ball": "Give the ball to this agent.",
    "agents_file": "JSON that names agents and their counterparts.",
    "entry_id": "An id of your own, such as a ULID, which makes a repeat harmless.",
    "facts": "What it establishes, as 'subject|predicate|object'.",
    "allow_secrets": "Write it even if it looks like a credential.",
    # Walking and querying the graph.
    "a": "A topic, entry id, entity or file. A prefix such as thread: settles doubt.",
    "via": "Only along these edge types, which commas may separate.",
    "around": "Only this node and its neighbourhood.",
    "thread": "Only this thread, and what its entries link to.",
    "depth": "How many hops from that node or thread.",
    "coupling": "Only the code that changes together, and who knows it. It may be around a target.",
    "days": "For coupling, only commits of the last so many days.",
    "overview": "Only threads, and the links between them.",
    "params": "The value of each parameter.",
    "timeout": "Give up after this many seconds.",
    "built_in_only": "Leave out the `.cypher` files in the store's analyses folder.",
    # Any verb.
    "code_branch": "Only entries written on this git branch, or on none.",
    "limit": "Show at most this many.",
    "dry_run": "Say what would happen, and change nothing.",
}
