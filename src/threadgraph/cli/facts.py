"""The commands of episodes, lessons and facts."""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option

from threadgraph.api.memory import Memory
from threadgraph.cli.command import Call, command_for, fail, plain_command
from threadgraph.cli.output import counted, entry_heading, one_line, paragraphs, warn
from threadgraph.results.nodes import Entity, Fact, FactList
from threadgraph.results.reports import ConsolidationReport

_FAILURES_SHOWN = 5


plain_command(Memory.remember, lambda record: [record.id])


@command_for(Memory.consolidate)
def consolidate(call: Call, **given: Any) -> None:
    def lines(report: ConsolidationReport) -> Iterator[str]:
        yield f" consolidated tenant={call.tenant}" + (" (dry run)" if report.dry_run else "")
        yield f"   scanned {report.records_scanned} records ({report.episodic_scanned} episodic)"
        yield (
            f"   knowledge graph: {report.triples} facts; "
            f"wrote {report.facts_written} semantic record(s); pruned {report.pruned}"
        )

    report = call.show(call.memory.consolidate(**given), lines)
    if report.failed:
        warn("\n".join(report.failed[:_FAILURES_SHOWN]))
        warn(f"Failed on {counted(len(report.failed), 'source')}. The next run tries them again.")
        raise fail()


@command_for(Memory.facts)
def facts(
    call: Call,
    entity: str | None,
    as_of: str | None,
    quotes: Annotated[bool, Option("--quotes", help="Show each fact's sources.")] = False,
    **given: Any,
) -> None:
    def lines(found: FactList) -> Iterator[str]:
        for fact in found.facts:
            yield _fact_line(fact)
            if fact.reason:
                yield f"    Why: {one_line(fact.reason)}"
            for source in fact.sources if quotes else ():
                yield f"    {source.timestamp[:10]} {source.id}: {one_line(source.quote)}"
        if found.entries:
            warn(f"No current fact is about {entity}. These entries are:")
            yield from paragraphs(map(entry_heading, found.entries))
        elif not found.facts and entity is None and as_of is None:
            warn("No facts. `threadgraph consolidate` finds them in new entries and episodes.")
        elif not found.facts:
            warn(
                "No facts match. --retired adds past ones, and `threadgraph entities` lists names."
            )

    call.show(call.memory.facts(entity, as_of=as_of, **given), lines)


plain_command(Memory.entities, lambda found: map(_entity_line, found.entities))
plain_command(Memory.alias, lambda found: [_entity_line(found)])


@command_for(Memory.retract)
def retract(call: Call, fact: list[str], **given: Any) -> None:
    call.show(call.memory.retract(*fact, **given), lambda found: [_fact_line(found)])


def _fact_line(fact: Fact) -> str:
    from threadgraph.facts import beliefs

    notes = [counted(fact.weight, "source"), fact.last_seen[:10], fact.id]
    if fact.status != beliefs.CURRENT or fact.standing != beliefs.CURRENT:
        notes.append(fact.standing if fact.status == beliefs.CURRENT else fact.status)
    return f"{one_line(fact.text)}  ({', '.join(notes)})"


def _entity_line(entity: Entity) -> str:
    also = f"; also {', '.join(entity.aliases)}" if entity.aliases else ""
    return one_line(f"{entity.name} ({counted(entity.facts, 'fact')}{also})")
