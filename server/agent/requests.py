"""The bodies of /v1/run and /v1/plan, and how they become the agent's inputs."""

import re
from typing import Annotated, Any, Literal, Self, cast

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    model_validator,
)
from pydantic.alias_generators import to_camel

from ...explorer.agent import MODEL_FORMS, PROVIDERS, Inputs, Settings, Subagent
from ...explorer.tools import Arguments

# Some providers put the model's id into an address, which is then sent the server's key.
_ID = r"[A-Za-z0-9](?:[./]?[A-Za-z0-9_:@+-])*"
_FORM = f'write it as {MODEL_FORMS}, or as {{"provider": "openai", "model": "ID"}}'
_MODEL = f"^(?:{'|'.join(PROVIDERS)}):{_ID}$"
# A worker has no browser to drive. Its scrape opens one where a page needs it.
_TOOLS = {
    "search": ["search"],
    "map": ["map"],
    "scrape": ["scrape", "extract"],
    "interact": ["scrape", "extract"],
}


class StrictRequest(Arguments):
    """A field that is not known is refused, so that none is silently passed over. Null is as if left out."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")


class ModelConfig(StrictRequest):
    provider: Annotated[str, Field(json_schema_extra={"enum": [*PROVIDERS]})]
    model: Annotated[str, StringConstraints(pattern=f"^{_ID}$")]


def _model_name(given: Any) -> str:
    if isinstance(given, dict):
        parts = {name: value for name, value in cast("dict[str, Any]", given).items() if value is not None}
        if parts.keys() - ModelConfig.model_fields.keys():
            raise ValueError("only provider and model are taken. Addresses and keys are set on the server")
        given = f"{parts.get('provider', '')}:{parts.get('model', '')}"
    if not (isinstance(given, str) and len(given) <= 200 and re.fullmatch(_MODEL, given)):
        raise ValueError(_FORM)
    return given


ModelName = Annotated[
    str,
    BeforeValidator(_model_name, json_schema_input_type=ModelConfig | Annotated[str, Field(pattern=_MODEL)]),
]
Count = Annotated[int, Field(ge=1, le=10**9, strict=True)]
Names = Annotated[list[str], Field(max_length=200)]


class SubAgentConfig(StrictRequest):
    """A kind of worker that the agent may hand tasks to."""

    id: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
    name: str = ""
    description: str
    instructions: str = ""
    model: ModelName | None = None
    tools: list[Literal["search", "scrape", "interact", "map"]] = Field(
        [], description="Default: all of them."
    )
    skills: Names = Field([])
    max_steps: Count | None = None

    def subagent(self) -> Subagent:
        tools = (
            ["bash", "playbook", *(own for name in self.tools for own in _TOOLS[name])]
            if self.tools
            else None
        )
        described = f"{self.name}: {self.description}" if self.name else self.description
        return Subagent(self.id, described, self.instructions, self.model, tools, self.skills, self.max_steps)


class PlanRequest(StrictRequest):
    prompt: str = Field(
        min_length=1, description="The task, in words.", examples=["The price of each kettle"]
    )
    urls: Names = Field([], description="Where to start. With none, the agent searches.")
    json_schema: dict[str, Any] | list[Any] = Field(
        {}, alias="schema", description='A JSON Schema, or an example such as [{"name": "", "price": 0}].'
    )
    columns: Names = Field([], description="Each record's fields, in place of a schema.")
    model: ModelName | None = Field(None, description="Default: the server's.")
    skills: Names = Field([], description="Names from /v1/skills, to load before the first step.")
    skill_instructions: dict[str, str] = Field(
        {}, description="Your own words to add to a skill, by its name."
    )
    params: dict[str, str] = Field({}, description="Values in the task that become the skill's parameters.")
    public: Names = Field(
        [], description="Names in addresses whose values look like keys, and may be stored."
    )
    background: str = Field("", max_length=100_000, description="What went before, such as a chat's turns.")

    def inputs(self, settings: Settings) -> Inputs:
        return Inputs(
            urls=self.urls, schema=self.json_schema or None, columns=self.columns, model=self.model,
            skills=self.skills, skill_instructions=self.skill_instructions, params=self.params, export_skill=False,
            briefing=self.background, public=self.public,
        )  # fmt: skip


class RunRequest(PlanRequest):
    format: Literal["json", "csv", "markdown"] | None = Field(
        None, description="Default: json; csv with columns."
    )
    stream: StrictBool = Field(False, description="Answer with server-sent events.")
    progress: StrictBool = Field(False, description="Add note and worker events to the stream.")
    export_skill: StrictBool = Field(
        False, description="Compile a skill, keep it on the server, and return it."
    )
    sub_agent_model: ModelName | None = Field(None, description="The workers' model.")
    sub_agents: list[SubAgentConfig] = Field([], max_length=20)
    max_steps: Count | None = Field(
        None, description="Requests to a model, with workers'. The server has a cap."
    )
    max_tokens: Count | None = Field(None, description="For the whole run. The server has a cap.")
    max_pages: Count | None = Field(None, description="The most pages of a list that the skill reads.")
    drop: Names = Field([], description="Fields to leave out of the skill, since no page shows them.")

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        if len({each.id for each in self.sub_agents}) < len(self.sub_agents):
            raise ValueError("each of subAgents needs an id of its own")
        return self

    def inputs(self, settings: Settings) -> Inputs:
        """A limit above the server's is lowered to it: the caller asked for no more than that much."""
        return super().inputs(settings) | Inputs(
            format=self.format, export_skill=self.export_skill, subagent_model=self.sub_agent_model,
            subagents=[each.subagent() for each in self.sub_agents], max_pages=self.max_pages, drop=self.drop,
            max_steps=self.max_steps and min(self.max_steps, settings.all_steps),
            max_tokens=self.max_tokens and min(self.max_tokens, settings.max_tokens),
        )  # fmt: skip
