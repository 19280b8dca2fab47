"""Writing. Every route here takes the write grant."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends
from pydantic import Field

from threadgraph.library.write import DEFAULT_ROLE, HANDOFF_ROLE
from threadgraph.model.nodes import Entity, Entry, Fact, Link, Remembered, Thread
from threadgraph.model.reports import BuildReport, ConsolidationReport, ForgetReport, SyncReport
from threadgraph.service.http.routes.frame import Arguments, Writer, no_query

router = APIRouter(tags=["write"], dependencies=[Depends(no_query)])


class InitThread(Arguments):
    topic: str
    title: str | None = None
    status: str | None = None
    ball: str | None = None
    allow_secrets: bool = False


@router.post("/init-thread")
def init_thread(memory: Writer, given: InitThread) -> Thread:
    """Start a thread. One that exists is left as it is."""
    return memory.init_thread(**given.model_dump())


class _NewEntry(Arguments):
    topic: str
    agent: str | None = None
    role: str = DEFAULT_ROLE
    entry_id: str | None = None
    """Your own id for the entry, such as a ULID. With it, a retried request writes only once."""
    allow_secrets: bool = False


class Ack(_NewEntry):
    title: str = ""
    body: str = ""
    entry_type: str = "Note"
    status: str | None = None
    ball: str | None = None


class Say(Ack):
    body: str = Field()


class AppendEntry(Say):
    agent: str = Field()
    role: str = Field()


class Handoff(_NewEntry):
    role: str = HANDOFF_ROLE
    note: str | None = None
    to: str | None = None


@router.post("/say")
def say(memory: Writer, given: Say) -> Entry:
    """Add an entry, starting the thread if need be, and pass the ball to the counterpart."""
    return memory.say(**given.model_dump())


@router.post("/ack")
def ack(memory: Writer, given: Ack) -> Entry:
    """Acknowledge a thread, and leave the ball where it is."""
    return memory.ack(**given.model_dump())


@router.post("/append-entry")
def append_entry(memory: Writer, given: AppendEntry) -> Entry:
    """Add an entry, and leave the ball where it is."""
    return memory.append_entry(**given.model_dump())


@router.post("/handoff")
def handoff(memory: Writer, given: Handoff) -> Entry:
    """Pass the ball to `to`, or else to its holder's counterpart."""
    return memory.handoff(**given.model_dump())


class SetStatus(Arguments):
    topic: str
    status: str


@router.post("/set-status")
def set_status(memory: Writer, given: SetStatus) -> Thread:
    """Change a thread's status."""
    return memory.set_status(given.topic, given.status)


class SetBall(Arguments):
    topic: str
    ball: str


@router.post("/set-ball")
def set_ball(memory: Writer, given: SetBall) -> Thread:
    """Say whose turn it is."""
    return memory.set_ball(given.topic, given.ball)


class NewLink(Arguments):
    a: str
    relation: Literal["supersedes", "references"]
    b: str
    undo: bool = False


@router.post("/link")
def link(memory: Writer, given: NewLink) -> Link:
    """Record that the entry `a` supersedes or references `b`."""
    return memory.link(given.a, given.relation, given.b, undo=given.undo)


class Forget(Arguments):
    target: str
    yes: bool = False
    """Without it nothing is removed, and the note says what would be."""


@router.post("/forget")
def forget(memory: Writer, given: Forget) -> ForgetReport:
    """Remove the text of an entry, a thread, an episode or a lesson, for good."""
    return memory.forget(given.target, yes=given.yes)


class Remember(Arguments):
    text: str
    kind: Literal["episodic", "procedural"] = "episodic"
    task: str = ""
    outcome: Literal["success", "failure"] | None = None
    tags: list[str] = Field([], max_length=100)
    record_id: str | None = None
    """Your own id for an episode. With it, a retried request writes only once."""
    allow_secrets: bool = False


@router.post("/remember")
def remember(memory: Writer, given: Remember) -> Remembered:
    """Keep an episode or a lesson."""
    return memory.remember(**given.model_dump())


class Consolidate(Arguments):
    extractor: Literal["rules", "llm"] = "rules"
    dry_run: bool = False


@router.post("/consolidate")
def consolidate(
    memory: Writer, given: Annotated[Consolidate, Body(default_factory=Consolidate)]
) -> ConsolidationReport:
    """Distil new entries and episodes into facts."""
    return memory.consolidate(**given.model_dump())


class Alias(Arguments):
    alias: str
    entity: str
    undo: bool = False


@router.post("/alias")
def alias(memory: Writer, given: Alias) -> Entity:
    """Declare that `alias` is another name for `entity`."""
    return memory.alias(given.alias, given.entity, undo=given.undo)


class Retract(Arguments):
    fact: str | tuple[str, str, str]
    """Its id, or its subject, predicate and object."""
    undo: bool = False


@router.post("/retract")
def retract(memory: Writer, given: Retract) -> Fact:
    """Stop believing a fact."""
    words = [given.fact] if isinstance(given.fact, str) else given.fact
    return memory.retract(*words, undo=given.undo)


class Sync(Arguments):
    dry_run: bool = False


@router.post("/sync")
def sync(memory: Writer, given: Annotated[Sync, Body(default_factory=Sync)]) -> SyncReport:
    """Bring graph and mirror into step. It never commits, pulls or pushes."""
    return memory.sync(dry_run=given.dry_run)


class Project(Arguments):
    topic: str | None = None


@router.post("/project")
def project(memory: Writer, given: Annotated[Project, Body(default_factory=Project)]) -> SyncReport:
    """Write everything that the graph holds to the mirror."""
    return memory.project(given.topic)


class Build(Arguments):
    fresh: bool = False
    skip_closed: bool = False
    skip_embeddings: bool = False
    extractive_only: bool = False


@router.post("/build")
def build(memory: Writer, given: Annotated[Build, Body(default_factory=Build)]) -> BuildReport:
    """Sync, then summarise and embed whatever lacks it."""
    return memory.build(**given.model_dump())
