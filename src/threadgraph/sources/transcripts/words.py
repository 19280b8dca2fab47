"""The one rule, for hooks and transcripts, of which words are the person's and the agent's."""

import re
from collections.abc import Iterable

from threadgraph.results import recall_format
from threadgraph.values import limits

# What a client, a hook or Threadgraph wraps around or adds to the person's words.
ADDED_TAGS = (
    r"system[-_]reminder|threadgraph[\w-]*|hook_(?:context|prompt)|[\w-]+-hook|user_instructions"
    r"|(?:environment|session|goal|codex_internal)_context|(?:task|agent|subagent)[-_]notification"
    r"|local-command-\w+|command-(?:name|message|contents)|bash-(?:input|stdout|stderr)|ide_\w+"
    r"|turn_aborted|user_shell_command|permissions|skill|state_snapshot|background_output"
    r"|(?:teammate|cross-session)-message"
)
_ADDED = re.compile(
    rf"<({ADDED_TAGS})(?: [^<>]*)?>.*?</\1>|\A\s*<(?:{ADDED_TAGS})(?: [^<>]*)?>.*"
    r"|</?command-args>|(?<![`'])--- Content from referenced (?:files|context) ---.*",
    re.DOTALL,
)
# A client's own message in the user's role, such as a summary or what is open in the editor.
_NOTICE = re.compile(
    r"\[Request interrupted|Operation stopped by hook:|Caveat: The messages below"
    r"|This session is being continued from a previous|Another language model started to solve"
    r"|Here is (?:a summary of changes in )?the user's editor context|# AGENTS\.md instructions"
    r"|<(?:task|agent)-notification>|System: Potential loop detected"
    r"|I ran the following shell command:\n```"
)
# The person's words, inside a message that the client wrote around them.
_WRAPPED = re.compile(
    r"(?:#.*?)?## My request for Codex:(.*)|(?:<(?!private).*?)?<user_query>(.*)</user_query>"
    r"|User (?:steering update|hints):\n<user_input>(.*)</user_input>",
    re.DOTALL,
)
_PLAN = re.compile(
    r"Implement the following plan:(.*)If you need specific details from before", re.S
)
_OUR_CONTEXT = re.compile(r"<threadgraph>.*?</threadgraph>", re.DOTALL)
_PRIVATE_TAG = re.compile(r"<(/?)private(?:\s[^<>]*)?>", re.IGNORECASE)


def typed(*blocks: str) -> str:
    """A message without what its client added."""
    text = _ADDED.sub("", "\n\n".join(each for each in blocks if not _NOTICE.match(each))).strip()
    return (inner[inner.lastindex or 0] if (inner := _WRAPPED.match(text)) else text).strip()


def spoken(*blocks: str) -> str:
    """What is kept of a prompt."""
    return recall_format.without_recalled(_without_private(typed(*blocks))).strip()


def plan_in(prompt: str) -> str:
    """Claude Code hands the agent's own plan back to it as a prompt."""
    return found[1].strip() if (found := _PLAN.match(prompt)) else ""


def answered(text: str) -> str:
    return recall_format.without_recalled(_OUR_CONTEXT.sub("", _without_private(text))).strip()


def replies(pairs: Iterable[tuple[object, object]]) -> str:
    """The person's answers to an agent's questions, each below its question as a quote."""
    found = (f"> {' '.join(str(asked).split())}\n{reply}" for asked, reply in pairs if reply)
    return limits.replace_unstorable("\n\n".join(found))


def _without_private(text: str) -> str:
    """Tags may be nested. After one that is never closed, all the rest is private."""
    kept, depth, at = [], 0, 0
    for tag in _PRIVATE_TAG.finditer(text):
        kept.append("" if depth else text[at : tag.start()])
        depth, at = max(depth + (-1 if tag[1] else 1), 0), tag.end()
    return "".join([*kept, "" if depth else text[at:]])
