"""Looking at what a store believes."""

import shutil

from threadgraph.memory import RuleTripleExtractor


def weights(memory, entity=None, **options):
    return {fact.text: fact.weight for fact in memory.facts(entity, **options).facts}


def statuses(memory, **options):
    return {fact.text: fact.status for fact in memory.facts(retired=True, **options).facts}


def journal_file(memory, name):
    return memory.threads_dir / "tenants" / memory.tenant / name


def rebuild(memory):
    """Leave only the mirror."""
    memory.stop()
    shutil.rmtree(memory.threads_dir / ".threadgraph")


class CountingExtractor(RuleTripleExtractor):
    def __init__(self):
        super().__init__()
        self.texts = []

    async def extract(self, text):
        self.texts.append(text)
        return await super().extract(text)
