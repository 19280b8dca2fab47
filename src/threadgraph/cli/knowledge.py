"""The commands of episodes, lessons and facts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from threadgraph.cli.frame import AllowSecrets, Call, DryRun, Limit, command, fail, text_argument
from threadgraph.cli.output import counted, one_line, warn
from threadgraph.model import beliefs
from threadgraph.model.nodes import Entity, Fact, FactList
from threadgraph.model.reports import ConsolidationReport

_FAILURES_SHOWN = 5


@command(
    "remember",
    "'The exporter needs 4 GB.' --task 'nightly export' --outcome failure",
    "'Run migrations before seeding.' --kind procedural",
)
def remember(
    call: Call,
    text: Annotated[str, Argument(help="The text. @FILE reads a file and - reads standard input.")],
    kind: Annotated[
        str, Option(help="episodic for what happened, procedural for a lesson.")
    ] = "episodic",
    task: Annotated[str, Option(help="What you were doing.")] = "",
    outcome: Annotated[str | None, Option(help="success or failure.")] = None,
    tags: Annotated[
        list[str] | None, Option("--tag", "--tags", help="A tag. Repeat it for more.")
    ] = None,
    record_id: Annotated[
        str | None, Option(help="An id of your own for an episode, which makes a repeat harmless.")
    ] = None,
    allow_secrets: AllowSecrets = False,
) -> None:
    """Keep an episode or a lesson, outside any thread."""
    kept = call.memory.remember(
        text_argument(text, "text"),
        kind=kind,
        task=task,
        outcome=outcome,
        tags=tags or (),
        record_id=record_id,
        allow_secrets=allow_secrets,
    )
    call.show(kept, lambda record: [record.id])


@command("consolidate", "", "--extractor llm --tenant acme")
def consolidate(
    call: Call,
    extractor: Annotated[
        str, Option(help="rules, or llm for the configured chat model.")
    ] = "rules",
    dry_run: DryRun = False,
    data_dir: Annotated[Path | None, Option(help="Work on riptide's data folder instead.")] = None,
) -> None:
    """Distil new entries and episodes into facts."""

    def lines(report: ConsolidationReport) -> Iterator[str]:
        yield f" consolidated tenant={call.tenant}" + (" (dry run)" if report.dry_run else "")
        yield f"   scanned {report.records_scanned} records ({report.episodic_scanned} episodic)"
        yield (
            f"   knowledge graph: {report.triples} facts; "
            f"wrote {report.facts_written} semantic record(s); pruned {report.pruned}"
        )

    report = call.show(
        call.memory.consolidate(extractor=extractor, dry_run=dry_run, data_dir=data_dir), lines
    )
    if report.failed:
        warn("\n".join(report.failed[:_FAILURES_SHOWN]))
        warn(f"Failed on {counted(len(report.failed), 'source')}. The next run tries them again.")
        raise fail()


@command("facts", "", "kiosk --as-of 2026-03-01 --quotes")
def facts(
    call: Call,
    entity: Annotated[str | None, Argument(help="Only facts about this.")] = None,
    as_of: Annotated[str | None, Option(help="What was believed on this date.")] = None,
    retired: Annotated[
        bool, Option("--retired", "--all", help="Also what is no longer believed.")
    ] = False,
    quotes: Annotated[bool, Option("--quotes", help="Show each fact's sources.")] = False,
    limit: Limit = None,
) -> None:
    """List what is believed, heaviest first."""

    def lines(found: FactList) -> Iterator[str]:
        for fact in found.facts:
            yield _fact_line(fact)
            for source in fact.sources if quotes else ():
                yield f"    {source.timestamp[:10]} {source.id}: {one_line(source.quote)}"
        if not found.facts and entity is None and as_of is None:
            warn("No facts. `threadgraph consolidate` finds them in new entries and episodes.")
        elif not found.facts:
            warn(
                "No facts match. --retired adds past ones, and `threadgraph entities` lists names."
            )

    call.show(call.memory.facts(entity, as_of=as_of, retired=retired, limit=limit), lines)


@command("entities", "--limit 20")
def entities(call: Call, limit: Limit = None) -> None:
    """List the things that facts are about."""
    call.show(call.memory.entities(limit=limit), lambda found: map(_entity_line, found.entities))


@command("alias", "pg Postgres")
def alias(
    call: Call,
    other_name: Annotated[str, Argument(metavar="ALIAS", help="The other name.")],
    entity: Annotated[str, Argument(help="The name to show.")],
    undo: Annotated[bool, Option("--undo", help="Make it a name of its own again.")] = False,
) -> None:
    """Declare another name for an entity, which merges their facts."""
    call.show(call.memory.alias(other_name, entity, undo=undo), lambda found: [_entity_line(found)])


@command("retract", "fact:3fa85f6457e1", "API uses Redis")
def retract(
    call: Call,
    fact: Annotated[list[str], Argument(help="Its id, or its words.")],
    undo: Annotated[bool, Option("--undo", help="Believe it again.")] = False,
) -> None:
    """Stop believing a fact. No consolidation, rebuild or merge brings it back."""
    call.show(call.memory.retract(*fact, undo=undo), lambda found: [_fact_line(found)])


def _fact_line(fact: Fact) -> str:
    notes = [counted(fact.weight, "source"), fact.last_seen[:10], fact.id]
    if fact.status != beliefs.CURRENT:
        notes.append(fact.status)
    return f"{one_line(fact.text)}  ({', '.join(notes)})"


def _entity_line(entity: Entity) -> str:
    also = f"; also {', '.join(entity.aliases)}" if entity.aliases else ""
    return one_line(f"{entity.name} ({counted(entity.facts, 'fact')}{also})")
