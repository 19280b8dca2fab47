"""Statements that end other facts without naming each: a new value, or a tool that is gone. Pure.

"The timeout is now 45 minutes" ends the timeout's earlier values. "We removed Celery" ends every
use of it. Both sides get the same key here, and `beliefs` compares their dates.
"""

import re

from threadgraph.domain.claims import Claim
from threadgraph.domain.facts import FactSummary
from threadgraph.facts.extraction import names
from threadgraph.facts.extraction.vocabulary import SETTINGS
from threadgraph.facts.identity import Overrides

_TEAM = "team"
_USES = {names.stance(verb)[0] for verb in ("uses", "needs", "depends on", "relies on", "runs on")}
_REPLACES = {names.stance(verb)[0] for verb in ("replaced", "replaces")}
_VALUES = {names.stance(verb)[0] for verb in ("is", "is set to", "defaults to")}
_CHANGED = (
    r"\b(?:(?:is|are) now(?: set to)?|now defaults to|(?:changed|raised|lowered|increased|decreased"
    r"|reduced|bumped|extended|shortened|cut|updated|set|from)\b.{0,150}\bto) (?:the |an? )?"
)
_AMOUNT = re.compile(r"[~<>$€£v]? ?\d|(?:about|one|two|three|four|five|six|ten|twelve)\b", re.I)
_ENVIRONMENT = re.compile(
    r"\b(?:in|on|for) (?:the )?(prod(?=uction\b|\b)|dev(?=elopment\b|\b)|test(?=s\b|ing\b|\b)"
    r"|(?:staging|qa|ci|preview|sandbox)\b)",
    re.IGNORECASE,
)
_ADOPTED = re.compile(r"(?:use|adopt) (.+?)(?:,| (?:as|for|in|instead|over|rather|to|with) |\Z)")
_LONGEST_NAME = 3


def ended_by(claim: Claim, overrides: Overrides) -> str:
    """The key of the facts that a claim ends. Empty if it ends none."""
    relation, is_denial = names.stance(claim.predicate)
    subject, other = overrides.entity(claim.subject).key, overrides.entity(claim.object).key
    if is_denial:
        has_ended = relation in _USES and "no longer" in claim.predicate
        return _use(subject, other) if has_ended else ""
    if relation in _REPLACES:
        old = names.caseless(claim.object)
        # "In the worker" or "for mail" leaves it in use elsewhere.
        rest = names.caseless(claim.quote).partition(old)[2]
        is_limited = re.search(rf"\b(?:in|for|on|from) (?!{re.escape(subject)})", rest)
        return "" if is_limited or _environment(claim.quote) else _use(_TEAM, other)
    said = _CHANGED + re.escape(names.caseless(claim.object))
    if relation in _VALUES and re.search(said, names.caseless(claim.quote)):
        return (key := _value(subject, claim.object)) and key + _environment(claim.quote)
    return ""


def keys_of(fact: FactSummary) -> list[str]:
    """The keys by which a later statement can end it. Aliases are already resolved."""
    relation, is_denial = names.stance(fact.predicate)
    subject, other = names.entity_key(fact.subject), names.entity_key(fact.object)
    if is_denial:
        return []
    if relation in _USES:
        return [_use(subject, other), _use(_TEAM, other)]
    if fact.predicate == "decided to" and (tool := _ADOPTED.match(fact.object)):
        return [_use(_TEAM, names.entity_key(tool[1]))]
    key = _value(subject, fact.object)
    return [*{key, key and key + _environment(fact.object)}] if relation in _VALUES else []


def _environment(text: str) -> str:
    """The environment that a text names, as a key's suffix. Staging says nothing of production."""
    return f"|{found[1].lower()}" if (found := _ENVIRONMENT.search(text)) else ""


def _use(subject: str, tool: str) -> str:
    return f"use|{subject}|{tool}"


def _value(subject: str, value: str) -> str:
    """The key of a thing's amount or name. It has one of each, but any number of qualities."""
    if _AMOUNT.match(value):
        return f"amount|{subject}"
    is_a_setting = subject.rpartition(" ")[2] in SETTINGS or subject.startswith("default ")
    is_a_name = len(value.split()) <= _LONGEST_NAME and (is_a_setting or not value.islower())
    return f"name|{subject}" if is_a_name else ""
