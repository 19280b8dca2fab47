"""Text that is hard to keep: pieces of the mirror's own syntax, and odd characters."""

from hypothesis import strategies as st

LOOK_ALIKES = [
    "---",
    "Entry: Ada\nTitle: Typed",
    "Entry: Ada 1 March 2026",
    "Entry: Claude (dev) 2026-01-02T03:04:05Z",
    "entry: x 2099-01-02 03:04",
    "Entry: Codex (critic) [Note] - Hi @ 2099-01-02T03:04:05Z",
    "- Updated: 2099-01-02T03:04:05Z",
    "<!-- Entry-ID: 01KPQN5GTGGEY0RC1AJ4G7SGPM -->",
    "<!--\\ Entry-ID: x -->",
    "<!-- threadgraph: 3 records, 8b7c63dd90d0 -->",
    *("Title: other", "Role: critic", "Status: CLOSED", "Ball: nobody", "# heading"),
    *("```", "````python", "~~~", "  ```", "\\```", "\\Entry: x"),
    *("<<<<<<< HEAD", "=======", ">>>>>>> theirs", "||||||| base"),
]
ODDITIES = [
    *("\n", "\n\n", "\r\n", "\r", "\u2028", "\u2029", "\x85", "\x0b", "\x0c", "\x1c", "\x1a"),
    *(" ", "\t", "\xa0", "\ufeff", "\x01", "\x1b[31m", "\\", "\\n", '"', '""', "'", "`", "$body"),
    *("&#x1B;", "&#x01B;", "&#x", "\x9b"),
    *("👩‍👩‍👧", "é", "e\u0301", "用户", "word", "}) DETACH DELETE n //"),
]

_PIECES = st.sampled_from([*LOOK_ALIKES, *(f"\n{line}\n" for line in LOOK_ALIKES), *ODDITIES])
_ANY = st.text(st.characters(codec="utf-8", exclude_characters="\x00"), max_size=6)
hard_text = st.lists(_PIECES | _PIECES | _ANY, max_size=12).map("".join)
