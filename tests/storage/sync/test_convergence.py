"""Three real clones write, edit, forget, merge and sync at random, and end up alike.

`make test-long` sets THREADGRAPH_TEST_LONG, for many more and longer histories.
"""

import itertools
import re
import shutil

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import threadgraph
from tests.conftest import LONG
from tests.stores import append, clones, commit_all, files_holding, git, tracked_files
from tests.texts import hard_text

a_clone = st.integers(0, 2)
a_topic = st.sampled_from(["api", "db"])
a_choice = st.integers(0, 1000)


def set_aside_by(report):
    return [each for each in report.set_aside if "changed the same lines" not in each.reason]


class Team(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.clones = clones(folder, 3)
        self.memories = [threadgraph.open(clone / "threads") for clone in self.clones]
        self.marks = (f"mark{number}x" for number in itertools.count())
        self.written = {}
        """Each acknowledged entry's first wording, by id."""
        self.edits = {}
        """The marks that were typed into each entry."""
        self.forgotten = set()

    def some_entry(self, at, choice):
        memory = self.memories[at]
        found = [e for thread in memory.list().threads for e in memory.read(thread.topic).entries]
        return found[choice % len(found)] if found else None

    @rule(at=a_clone, topic=a_topic, text=hard_text, agent=st.sampled_from(["Codex", "Claude"]))
    def say(self, at, topic, text, agent):
        body = f"The same start.\n{next(self.marks)}\n{text}\nThe same end."
        entry = self.memories[at].say(topic, title="Note", body=body, agent=agent)
        self.written[entry.entry_id] = body

    @rule(at=a_clone, topic=a_topic, status=st.sampled_from(["open", "blocked", "closed"]))
    def set_status(self, at, topic, status):
        self.memories[at].init_thread(topic)
        assert self.memories[at].set_status(topic, status).status == status.upper()

    @rule(at=a_clone, choice=a_choice)
    def edit(self, at, choice):
        self.memories[at].sync()
        if entry := self.some_entry(at, choice):
            page, mark = self.clones[at] / f"threads/{entry.thread_topic}.md", next(self.marks)
            end = f"\n\n<!-- Entry-ID: {entry.entry_id} -->".encode()
            page.write_bytes(page.read_bytes().replace(end, f"\n{mark}".encode() + end))
            self.memories[at].sync()
            assert mark in self.memories[at].read_entry(entry.entry_id).body
            self.edits.setdefault(entry.entry_id, []).append(mark)

    @rule(at=a_clone, choice=a_choice)
    def type_an_entry(self, at, choice):
        self.memories[at].sync()
        if entry := self.some_entry(at, choice):
            topic, mark = entry.thread_topic, next(self.marks)
            append(
                self.clones[at] / f"threads/{topic}.md", f"\n---\nEntry: T\nTitle: T\n\n{mark}\n"
            )
            self.memories[at].sync()
            self.written[self.memories[at].read(topic).entries[-1].entry_id] = mark

    @rule(at=a_clone, choice=a_choice)
    def forget(self, at, choice):
        if entry := self.some_entry(at, choice):
            self.memories[at].forget(entry.entry_id)
            self.forgotten.add(entry.entry_id)

    @rule(at=a_clone, how=st.sampled_from(["--no-rebase", "--rebase", "markers"]))
    def pull_and_push(self, at, how):
        clone = self.clones[at]
        commit_all(clone)
        attributes = clone / ".git/info/attributes"
        attributes.write_text("* merge=text\n" if how == "markers" else "")
        git(clone, "pull", "--no-rebase" if how == "markers" else how, check=False)
        attributes.write_text("")
        # A person who meets a conflict, as when one side emptied a file, takes what is there.
        while (clone / ".git/rebase-merge").exists():
            git(clone, "add", "--all")
            git(clone, "-c", "core.editor=true", "rebase", "--continue", check=False)
        commit_all(clone)
        git(clone, "push", "-q")

    @rule(at=a_clone, with_git=st.booleans())
    def sync(self, at, with_git):
        assert set_aside_by(self.memories[at].sync(git=with_git)) == []

    @rule(at=a_clone)
    def lose_the_graph(self, at):
        self.memories[at].stop()
        shutil.rmtree(self.clones[at] / "threads/.threadgraph", ignore_errors=True)

    def teardown(self):
        try:
            for memory in self.memories * 2:
                assert set_aside_by(memory.sync(git=True)) == []
            self.check_convergence()
        finally:
            for memory in self.memories:
                memory.stop()

    def check_convergence(self):
        kept = {key: body for key, body in self.written.items() if key not in self.forgotten}
        for memory in self.memories:
            assert tracked_files(memory.threads_dir) == tracked_files(self.clones[0] / "threads")
            assert memory.check_health().findings == []
            assert memory.stats().entries == len(kept)
            for entry_id, body in kept.items():
                wordings = [each.body for each in memory.read_entry(entry_id, history=True).history]
                assert wordings[0] == body
                assert len(wordings) == 1 + len(self.edits.get(entry_id, ()))
        for entry_id in self.forgotten:
            first = re.search(r"mark\d+x", self.written[entry_id])[0]
            for mark in [first, *self.edits.get(entry_id, ())]:
                assert files_holding(self.folder, mark) == []


def test_three_clones_converge(tmp_path):
    folders = (tmp_path / f"history{number}" for number in itertools.count())
    run_state_machine_as_test(
        lambda: Team(next(folders)),
        settings=settings(
            max_examples=60 if LONG else 3,
            stateful_step_count=50 if LONG else 30,
            phases=[Phase.generate],
        ),
    )
