"""Which prompts are worth a look in the memory, and which files a tool's call is about."""

import os
import re
from pathlib import Path

from threadgraph.agents.events import Event
from threadgraph.sources.transcripts import tools, words
from threadgraph.text import terms
from threadgraph.values import limits

# What people say to steer an agent, in any project. Old conversations are full of it.
_STEERING = frozenset(
    terms.terms(
        "thanks thank thx ok okay yes yeah yep no nope sure please go ahead on continue proceed "
        "carry keep going looks sounds good great fine nice perfect cool awesome right correct "
        "wrong lgtm done try again retry redo undo revert stop wait hello hi hey sorry now next "
        "just let lets make sense works work worked commit push merge pull pr run rerun test tests "
        "fix change changes check review implement finish apply update add explain think help "
        "much lot really very still also first second last one option plan step thing things way "
        "everything anything else need want like see show tell code file files job well morning "
        "write summary summarize summarise ship open create approve approved agree agreed exactly"
    )
)
_CHORE = re.compile(
    r"(?i)\b(?:typos?|spelling|misspel\w+|re-?format\w*|trailing (?:white)?spaces?"
    r"|(?:bump|raise|increment)\b.{0,40}\b(?:version|release)|bump\b.{0,40}\bto v?\d|version bump"
    r"|(?:run|fix|appease)\b.{0,20}\b(?:lint\w*|formatter)|copyright years?)\b"
)
_LONGEST_CHORE = 20
_LEAST_WORDS = 3
_SHELL_WORD = re.compile(r"""'([^']+)'|"([^"]+)"|([^\s;|&<>()'"]+)""")
_MOST_SHELL_WORDS = 200
_MOST_FILES = 20


def question_in(prompt: str) -> str:
    """The words to recall by, or none for a chore or a prompt that names no subject."""
    # In a prompt, quotes mark an error message or a name, and not a phrase that must be there.
    text = words.spoken(prompt[: 4 * limits.QUERY_CHARACTERS])
    text = re.sub('["“”]', " ", text)[: limits.QUERY_CHARACTERS // 2]
    used = {word.casefold() for word in terms.words(text)}
    if len(used) <= _LONGEST_CHORE and "why" not in used and _CHORE.search(text):
        return ""
    subjects = [word for word in used if _is_a_subject(word)]
    is_pointed = "?" in text or any(map(terms.identifier_term, terms.words(text)))
    is_a_sentence = len(used) > _LEAST_WORDS
    return text if len(subjects) >= (1 if is_pointed else 3 - is_a_sentence) else ""


def _is_a_subject(word: str) -> bool:
    found = terms.terms(word)
    return len(word) > 1 and any(not terms.is_stop(t) and t not in _STEERING for t in found)


def changed_files(event: Event, root: Path) -> list[str]:
    paths = tools.changed_by(event.tool, event.arguments) if event.has_run else []
    found = _inside(paths, event, root)
    # After a `cd`, the event names the folder that the command ended in, and paths may not fit.
    is_shell = bool(tools.command_in(event.arguments))
    return [each for each in found if not is_shell or os.path.isdir((root / each).parent)]


def touched_files(event: Event, root: Path) -> list[str]:
    """The files that a call reads or edits. Some agents read through the shell."""
    named = [*tools.changed_by(event.tool, event.arguments), tools.named_file(event.arguments)]
    command, folder = tools.command_in(event.arguments), event.folder or root
    if "*** Begin Patch" not in command:
        found = map("".join, _SHELL_WORD.findall(command)[:_MOST_SHELL_WORDS])
        named += [each for each in found if os.path.isfile(os.path.join(folder, each))]
    return _inside(named, event, root)[:_MOST_FILES]


def _inside(paths: list[str], event: Event, root: Path) -> list[str]:
    full = (Path(event.folder or root, limits.replace_unstorable(each)) for each in paths if each)
    real = (each.parent.resolve() / each.name for each in full)
    inside = (str(each.relative_to(root)) for each in real if each.is_relative_to(root))
    return list(dict.fromkeys(inside))
