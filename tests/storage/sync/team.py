"""The steps of a random history of three clones, and what must hold after each."""

import contextlib
import itertools
import re
import shutil

import threadgraph
from tests.stores import (
    append,
    clones,
    commit_all,
    files_holding,
    git,
    mirror_files,
    set_aside_text,
    start_in_format,
    turn_drivers_off,
)

TOPICS = ("api", "db", "ui", "ops")
HARD_TEXTS = (
    *("", "Café ☕\r\n", "```\nnever closed", "---\nEntry: Zed 2026-01-01T00:00:00Z\n"),
    *("<<<<<<< ours\n=======\n>>>>>>> theirs", "<!-- Entry-ID: fake -->", "\u2028 \\ ' \"\t"),
)
EXPECTED = ("changed the same lines", "no file or commit holds")
LINKS = "MATCH (a:Entry)-[r:SUPERSEDES]->(b:Entry) RETURN a.entry_id, b.entry_id"


def set_aside_by(report):
    return [each for each in report.set_aside if not any(x in each.reason for x in EXPECTED)]


@contextlib.contextmanager
def suppress_refusal(reasons):
    try:
        yield
    except threadgraph.InputError as error:
        assert re.search(reasons, str(error))


def entries_of(memory):
    return [entry for each in memory.list().threads for entry in memory.read(each.topic).entries]


def state_of(memory):
    entries = entries_of(memory)
    here = {entry.entry_id for entry in entries}
    assert len(here) == len(entries)
    return {
        "threads": sorted((t.topic, t.status, t.ball) for t in memory.list().threads),
        "entries": {e.entry_id: (e.thread_topic, e.body, e.timestamp, e.standing) for e in entries},
        "links": sorted(pair for pair in memory.cypher(LINKS).rows if here.issuperset(pair)),
        "facts": sorted((f.subject, f.predicate, f.object) for f in memory.facts().facts),
    }


class Team:
    def __init__(self, folder, chance, server, *, mirror_format):
        self.folder, self.chance, self.server = folder, chance, server
        *self.clones, self.host = clones(folder, 4)
        start_in_format(self.host / "threads", mirror_format)
        with threadgraph.open(self.host / "threads", url=server.url) as first:
            first.say("api", body="The start.")
            first.sync(git=True)
        for clone in self.clones:
            git(clone, "pull", "-q")
        turn_drivers_off(self.host)
        self.memories = [threadgraph.open(c / "threads", notify=len) for c in self.clones]
        self.marks = (f"mark{number}x" for number in itertools.count())
        self.may_conflict = mirror_format == 1
        self.written = {}
        """Each acknowledged entry's first wording, by id."""
        self.edits = {}
        """The marks that were typed into each entry."""
        self.forgotten, self.thrown_away = set(), set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for memory in self.memories:
            memory.stop()
            memory.close()
        self.server.client.flushall()

    def step(self):
        writes = [self.say] * 4 + [self.set_status, self.edit, self.type_an_entry, self.link]
        writes += [self.remember, self.forget, self.upgrade, self.edit_by_command]
        writes += [self.rename, self.move] * 2
        moves = [self.switch] * 3 + [self.rebase, self.abort_a_rebase, self.delete_a_branch]
        moves += [self.merge_on_the_host] * 2 + [self.pull_and_push, self.sync, self.lose_the_graph]
        # One clone is busier, so that its steps build on each other.
        at, step = self.chance.choice([0, 0, 0, 1, 2]), self.chance.choice(writes + moves)
        self.clone, self.memory = self.clones[at], self.memories[at]
        print(f"clone{at} on {self.branch()}: {step.__name__}")
        step()
        self.compare_with_a_fresh_clone()

    def compare_with_a_fresh_clone(self):
        shown, fresh = state_of(self.memory), self.folder / "fresh"
        git(self.folder, "clone", "-q", "--shared", "--no-checkout", self.clone, fresh)
        shutil.copy(self.clone / ".git/index", fresh / ".git/index")
        for name in git(self.clone, "ls-files", "-co", "--exclude-standard").splitlines():
            if (self.clone / name).exists():
                (fresh / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.clone / name, fresh / name)
        with threadgraph.open(fresh / "threads", url=self.server.url, notify=len) as other:
            # Forgetting is the one thing that another branch decides.
            for entry in entries_of(other) if self.forgotten else ():
                if entry.entry_id in self.forgotten - shown["entries"].keys():
                    other.forget(entry.entry_id)
            assert shown == state_of(other)
        shutil.rmtree(fresh)

    def say(self):
        mark, text = next(self.marks), self.chance.choice(HARD_TEXTS)
        body = f"The same start.\n{mark}\n{text}\nThe same end."
        topic, agent = self.chance.choice(TOPICS), self.chance.choice(["Codex", "Claude"])
        self.written[self.memory.say(topic, title="Note", body=body, agent=agent).entry_id] = body
        assert git(self.clone, "grep", "--untracked", "-l", mark, "--", "*.jsonl")

    def set_status(self):
        topic, status = (
            self.chance.choice(TOPICS),
            self.chance.choice(["OPEN", "BLOCKED", "CLOSED"]),
        )
        self.memory.init_thread(topic)
        assert self.memory.set_status(topic, status).status == status

    def edit(self):
        self.memory.sync()
        for entry in self.some_entries(1):
            page, mark = self.clone / f"threads/{entry.thread_topic}.md", next(self.marks)
            end = f"\n\n<!-- Entry-ID: {entry.entry_id} -->".encode()
            page.write_bytes(page.read_bytes().replace(end, f"\n{mark}".encode() + end))
            self.memory.sync()
            assert mark in self.memory.read_entry(entry.entry_id).body
            self.edits.setdefault(entry.entry_id, []).append(mark)

    def type_an_entry(self):
        self.memory.sync()
        mark = next(self.marks)
        topic = self.memory.init_thread("api").topic
        append(self.clone / f"threads/{topic}.md", f"\n---\nEntry: T\nTitle: T\n\n{mark}\n")
        self.memory.sync()
        self.written[self.memory.read("api").entries[-1].entry_id] = mark

    def edit_by_command(self):
        for entry in self.some_entries(1):
            mark = next(self.marks)
            assert mark in self.memory.edit(entry.entry_id, body=f"{mark}\n{entry.body}").body
            self.edits.setdefault(entry.entry_id, []).append(mark)

    def rename(self):
        old, new = self.chance.choice(self.memory.list().threads), self.chance.choice(TOPICS)
        with suppress_refusal("format 1|one name|already"):
            renamed = self.memory.rename(old.topic, new)
            assert (renamed.topic, renamed.entry_count) == (new, old.entry_count)

    def move(self):
        for entry in self.some_entries(1):
            topic = self.chance.choice(TOPICS)
            with suppress_refusal("format 1"):
                assert self.memory.move(entry.entry_id, topic) in self.memory.read(topic).entries

    def link(self):
        if len(pair := self.some_entries(2)) == 2:
            old, new = sorted(pair, key=lambda entry: entry.timestamp)
            self.memory.link(new.entry_id, "supersedes", old.entry_id)

    def remember(self):
        self.memory.remember(f"The shop uses {self.chance.choice(['Redis', 'Kafka', 'NATS'])}.")
        self.memory.consolidate()

    def forget(self):
        for entry in self.some_entries(1):
            self.memory.forget(entry.entry_id)
            self.forgotten.add(entry.entry_id)
            self.may_conflict = True

    def upgrade(self):
        self.memory.upgrade()

    def switch(self):
        commit_all(self.clone)
        other = self.chance.choice([None, *sorted({*self.branches()} - {self.branch()})])
        git(self.clone, "checkout", "-q", *([other] if other else ["-b", f"b-{next(self.marks)}"]))

    def rebase(self):
        commit_all(self.clone)
        git(self.clone, "fetch", "-q")
        git(self.clone, "rebase", "origin/main", check=False)
        self.take_what_is_there(self.clone)

    def abort_a_rebase(self):
        commit_all(self.clone)
        git(self.clone, "rebase", "--exec", "false", "--force-rebase", "HEAD~", check=False)
        self.say()
        git(self.clone, "add", "--all")
        git(self.clone, "rebase", "--abort", check=False)
        assert set_aside_by(self.memory.sync()) == []

    def delete_a_branch(self):
        for name in sorted({*self.branches()} - {"main", self.branch()})[:1]:
            if '"forget"' in git(self.clone, "log", "-p", name, "--not", "main"):
                return
            before = self.marks_in_git()
            git(self.clone, "branch", "-qD", name)
            gone = before - self.marks_in_git()
            self.thrown_away |= gone
            self.memory.sync()
            kept = set_aside_text(self.clone / "threads").decode()
            known = self.memory.cypher("MATCH (e:Entry) RETURN e.body").rows
            assert all(mark in kept for mark in gone if mark in str(known))

    def merge_on_the_host(self):
        commit_all(self.clone)
        git(self.host, "pull", "-q", "--ff-only")
        git(self.host, "fetch", "-q", self.clone, "HEAD")
        how = self.chance.choice(["--no-ff", "--squash"])
        git(self.host, "merge", "--no-edit", how, "FETCH_HEAD", check=not self.may_conflict)
        self.take_what_is_there(self.host)
        git(self.host, "push", "-q")

    def pull_and_push(self):
        commit_all(self.clone)
        git(self.clone, "checkout", "-q", "main")
        git(self.clone, "pull", self.chance.choice(["--no-rebase", "--rebase"]), check=False)
        self.take_what_is_there(self.clone)
        git(self.clone, "push", "-q")

    def sync(self):
        with_git = self.branch() == "main" and self.chance.random() < 0.5
        assert set_aside_by(self.memory.sync(git=with_git)) == []

    def lose_the_graph(self):
        self.memory.stop()
        shutil.rmtree(self.clone / "threads/.threadgraph", ignore_errors=True)

    def converge(self):
        for clone in self.clones:
            self.clone = clone
            commit_all(self.clone)
            git(self.clone, "checkout", "-q", "main")
            for name in sorted({*self.branches()} - {"main"}):
                git(self.clone, "merge", "--no-edit", name, check=False)
                self.take_what_is_there(self.clone)
        for memory in self.memories * 2:
            assert set_aside_by(memory.sync(git=True)) == []
        for memory in self.memories:
            assert mirror_files(memory.threads_dir) == mirror_files(self.clones[0] / "threads")
            assert memory.check_health().findings == []
            self.check_every_word(memory)
        for entry_id in self.forgotten & self.written.keys():
            for mark in [*marks_in(self.written[entry_id]), *self.edits.get(entry_id, ())]:
                assert [path for c in self.clones for path in files_holding(c, mark)] == []

    def check_every_word(self, memory):
        written = {key: body for key, body in self.written.items() if key not in self.forgotten}
        found = {entry.entry_id for entry in entries_of(memory) if entry.body != "The start."}
        assert found <= written.keys()
        for entry_id, body in written.items():
            if entry_id in found or self.thrown_away.isdisjoint(marks_in(body)):
                wordings = [each.body for each in memory.read_entry(entry_id, history=True).history]
                assert entry_id in found
                assert wordings[0] == body
                edits = {*self.edits.get(entry_id, ())}
                assert len(edits - self.thrown_away) <= len(wordings) - 1 <= len(edits)

    def some_entries(self, count):
        found = [entry for entry in entries_of(self.memory) if entry.entry_id in self.written]
        return self.chance.sample(found, min(count, len(found)))

    def branch(self):
        return git(self.clone, "branch", "--show-current")

    def branches(self):
        return git(self.clone, "branch", "--format=%(refname:short)").split()

    def marks_in_git(self):
        in_files = git(self.clone, "grep", "--untracked", "-h", "mark", check=False)
        return marks_in(git(self.clone, "log", "--all", "-m", "-p", "--format=") + in_files)

    @staticmethod
    def take_what_is_there(repository):
        """As a person does who meets a conflict, such as where one side emptied a file."""
        while (repository / ".git/rebase-merge").exists():
            git(repository, "add", "--all")
            git(repository, "-c", "core.editor=true", "rebase", "--continue", check=False)
        commit_all(repository)


def marks_in(text):
    return set(re.findall(r"mark\d+x", text))
