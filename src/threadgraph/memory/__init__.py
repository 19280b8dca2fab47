"""riptide's cognitive memory, by its names and signatures, in its own files."""

from threadgraph.facts.triple_extractor import Triple, TripleExtractor
from threadgraph.memory.consolidation import consolidate_memory
from threadgraph.memory.extractors import LLMTripleExtractor, RuleTripleExtractor
from threadgraph.memory.json_file import JsonFileMemory
from threadgraph.memory.knowledge_graph import KnowledgeGraph
from threadgraph.memory.records import (
    MemoryRecord,
    MemoryType,
    RetrievedItem,
    fact_record,
    lesson_record,
)
from threadgraph.memory.retrieval import HashingEmbedding, LexicalOverlapReranker
from threadgraph.results.reports import ConsolidationReport

__all__ = [
    "ConsolidationReport",
    "HashingEmbedding",
    "JsonFileMemory",
    "KnowledgeGraph",
    "LLMTripleExtractor",
    "LexicalOverlapReranker",
    "MemoryRecord",
    "MemoryType",
    "RetrievedItem",
    "RuleTripleExtractor",
    "Triple",
    "TripleExtractor",
    "consolidate_memory",
    "fact_record",
    "lesson_record",
]
