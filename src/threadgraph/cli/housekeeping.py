"""The commands that correct and tidy threads."""

from typing import Any

from threadgraph.api.memory import Memory
from threadgraph.cli import editor
from threadgraph.cli.command import Call, command_for
from threadgraph.cli.output import warn
from threadgraph.cli.write import show_written


@command_for(Memory.rename)
def rename(call: Call, **given: Any) -> None:
    show_written(call, call.memory.rename(**given))


@command_for(Memory.move)
def move(call: Call, **given: Any) -> None:
    call.show(call.memory.move(**given), lambda e: [f"{e.entry_id} is in {e.thread_topic}."])


@command_for(Memory.archive)
def archive(call: Call, **given: Any) -> None:
    thread = call.memory.archive(**given)
    call.show(thread, lambda _: [f"{thread.topic} is {'archived' if thread.archived else 'back'}."])


@command_for(Memory.edit, omit=["base"])
def edit(call: Call, entry_id: str, allow_secrets: bool, **given: Any) -> None:
    """Change an entry's text, in $EDITOR if no flag gives it. Its history keeps the earlier one."""
    if any(each is not None for each in given.values()) or not editor.is_available():
        entry = call.memory.edit(entry_id, allow_secrets=allow_secrets, **given)
    else:
        old = call.memory.read_entry(entry_id)
        with editor.edited(old.body) as text:
            if text == old.body:
                warn("Nothing was changed. An editor that returns at once needs its --wait.")
                call.show(old, lambda _: [])
                return
            entry = call.memory.edit(
                old.entry_id, body=text, base=old.body, allow_secrets=allow_secrets
            )
    call.show(entry, lambda _: [f"Saved {entry.entry_id} in {entry.thread_topic}."])
