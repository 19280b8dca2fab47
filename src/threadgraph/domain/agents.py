"""Agent names, `Base (tag)`, and whose turn it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_TAGGED = re.compile(r"(.*\S)\s*\(([^()]*)\)", re.DOTALL)
_CANONICAL = {"codex": "Codex", "claude": "Claude", "team": "Team"}
# Watercooler's MCP server signs with the platform's name, and hands the ball to the short one.
_SAME_AS = {"claude code": "claude"}
_COUNTERPARTS = {"codex": "Claude", "claude": "Codex"}


def split_name(agent: str) -> tuple[str, str]:
    """The base and the tag, which may be empty."""
    tagged = _TAGGED.fullmatch(agent.strip())
    return (tagged[1], tagged[2].strip()) if tagged else (agent.strip(), "")


def same_agent(one: str, other: str) -> bool:
    """Whether two names are equal, ignoring case. A name without a tag stands for every tag."""
    (base, tag), (other_base, other_tag) = split_name(one.casefold()), split_name(other.casefold())
    is_same_base = _SAME_AS.get(base, base) == _SAME_AS.get(other_base, other_base)
    return is_same_base and (tag == other_tag or not tag or not other_tag)


@dataclass(frozen=True, kw_only=True)
class Roster:
    """Spellings and counterparts, keyed in lower case, over Watercooler's defaults."""

    tag: str
    default_author: str = "Team"
    person: str | None = None
    """The user's own name, as git has it."""
    canonical: Mapping[str, str] = field(default_factory=dict)
    counterparts: Mapping[str, str] = field(default_factory=dict)

    def name(self, agent: str | None) -> str:
        base, tag = split_name(agent or self.default_author)
        return f"{self._spelling(base)} ({tag or self.tag})"

    def own_names(self) -> list[str]:
        """The names under which the user may hold a ball: as an author, by tag, or as a person.

        A person who is named by git wrote as Team in the first release.
        """
        before = [self.name("Team")] if self.default_author == self.person else []
        return [self.name(None), self.tag, *filter(None, [self.person]), *before]

    def counterpart(self, agent: str) -> str:
        base, tag = split_name(agent)
        other = {**_COUNTERPARTS, **self.counterparts}.get(self._spelling(base).lower(), base)
        other_base, other_tag = split_name(other)
        return self.name(f"{other_base} ({other_tag or tag})")

    def _spelling(self, base: str) -> str:
        return {**_CANONICAL, **self.canonical}.get(base.lower(), base)
