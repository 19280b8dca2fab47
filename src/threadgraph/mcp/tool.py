"""A tool: a verb's arguments as a model that can run itself, in few words for an agent."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from threadgraph.api.memory import Memory
from threadgraph.api.verbs import Verb
from threadgraph.errors import InputError
from threadgraph.text.messages import Arg, as_json_key

# Watercooler's names for arguments, and the library's where ours differs.
_OTHER_NAMES = {
    "target_agent": "to",
    "cursor": "offset",
    "from_entry": "offset",
    "start_index": "offset",
    "entry_id": "similar_to",
    "path": "file",
}
_NULLS = ("null", "None", "undefined")
_FREE_TEXT = ("query", "title", "body", "note")
"""In these arguments, "null" may be just what was meant."""


def _as_list(value: object) -> object:
    """Read a list that came as a string: some clients send JSON, and models write commas."""
    decoded = _from_json(value)
    if isinstance(decoded, list) or not isinstance(value, str):
        return decoded
    if value.count("|") >= 4:
        raise ValueError("send several facts as a list")
    if "|" in value:  # One fact, whose words may have commas.
        return [value]
    return [word.strip() for word in value.split(",") if word.strip()]


def _from_json(value: object) -> object:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


_DECODERS = {list[str]: BeforeValidator(_as_list), dict[str, Any]: BeforeValidator(_from_json)}


@dataclass(frozen=True)
class Caller:
    memory: Memory
    agent: str | None
    """Who is calling, for a call that does not say."""
    renamed: Mapping[str, str]
    """What this caller's tool list calls our tools, where that differs."""

    def in_own_terms(self, advice: str) -> str:
        return in_terms_of(self.renamed, advice)


def in_terms_of(renamed: Mapping[str, str], advice: str) -> str:
    return re.sub(r"(?<=`)\w+(?=`)", lambda name: renamed.get(name[0], name[0]), advice)


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid")

    verb: ClassVar[Verb]
    omitted: ClassVar[tuple[str, ...]] = ()
    """The verb's arguments that the tool does not take."""
    listed: ClassVar[str] = ""
    """The arguments that the tool list shows. The others work too, but cost no tokens."""
    hints: ClassVar[Mapping[str, str]] = {}
    """Descriptions of listed arguments. The verb's own help would cost too many tokens."""
    ignored: ClassVar[tuple[str, ...]] = ()
    """Watercooler's arguments that have no meaning here."""

    def within(self, tokens: int) -> Self:
        budget = getattr(self, "budget", 0)
        return self.model_copy(update={"budget": tokens}) if budget > tokens else self

    def run(self, caller: Caller) -> str:
        return str(self.verb.method(caller.memory, **self.given()).model_dump_json())

    def given(self) -> dict[str, Any]:
        """The arguments that came from the verb's declaration, and not from the tool's own."""
        own: Any = type(self).__base__
        return {name: value for name, value in self if name not in own.model_fields}

    @classmethod
    def with_arguments(cls) -> type[Self]:
        """The model to call: this class, and the verb's arguments that it does not declare."""
        decoding = {each.name: _DECODERS.get(each.type) for each in cls.verb.arguments.values()}
        return cls.verb.model(cls.__name__, cls, omit=cls.omitted, refine=decoding)

    @classmethod
    def spelling(cls, argument: Arg) -> str | None:
        return as_json_key(argument) if argument.name in cls.model_fields else None

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        """Give the JSON schema, without the titles, nulls and empty defaults that double it."""
        full = cls.model_json_schema()
        fields = {name: cls._field_of(name) for name in cls.listed.split()}
        properties = {
            name: _terse(full["properties"][field], cls.hints.get(name))
            for name, field in fields.items()
        }
        schema = {"type": "object", "properties": properties}
        required = [name for name, field in fields.items() if field in full.get("required", ())]
        return {**schema, "required": required} if required else schema

    @classmethod
    def called_with(cls, arguments: Mapping[str, Any]) -> Self:
        # The server is bound to one store, so `code_path` cannot lead it to another folder.
        given = {
            name: value
            for name, value in arguments.items()
            if name not in ("code_path", *cls.ignored) and not cls._is_blank(name, value)
        }
        renamed = {cls._field_of(name): value for name, value in given.items()}
        # Ours wins, so that `offset` from a page's advice outranks the `from_entry` beside it.
        ours = {name: value for name, value in given.items() if name in cls.model_fields}
        try:
            return cls.model_validate(renamed | ours)
        except ValidationError as error:
            problems = " ".join(_problem(each) for each in error.errors()[:5])
            names = ", ".join(cls.listed.split()) or "none"
            raise InputError(f"{problems} Call again with these arguments: {names}.") from None

    @classmethod
    def _field_of(cls, name: str) -> str:
        ours = _OTHER_NAMES.get(name, name)
        return ours if name not in cls.model_fields and ours in cls.model_fields else name

    @classmethod
    def _is_blank(cls, name: str, value: object) -> bool:
        """Tell whether an argument is left out, which models write as null, "null" or ""."""
        field = cls.model_fields.get(name)
        is_optional = not (field and field.is_required())
        is_null = isinstance(value, str) and value in _NULLS and name not in _FREE_TEXT
        return value is None or (is_optional and (value == "" or is_null))


class AgentTool(Tool):
    """A tool that needs to know who is calling."""

    hints: ClassVar[Mapping[str, str]] = {"agent": "Your name"}

    agent: str | None = None
    agent_func: str = ""
    """Watercooler's `platform:model:role`, whose platform is the agent."""

    def author(self, caller: Caller) -> str | None:
        return self.agent or self.agent_func.partition(":")[0].strip() or caller.agent


def _terse(schema: dict[str, Any], hint: str | None) -> dict[str, Any]:
    schema = schema.get("anyOf", [{}])[0] | schema | {"description": hint}
    kept = ("type", "items", "description" if hint else "enum", "default")
    return {key: schema[key] for key in kept if schema.get(key)}


def _problem(error: Mapping[str, Any]) -> str:
    name = ".".join(map(str, error["loc"]))[:80]
    if error["type"] == "missing":
        return f"`{name}` is missing."
    if error["type"] == "extra_forbidden":
        return f"There is no argument `{name}`."
    return f"`{name}` {error['msg'].removeprefix('Input ')}."
