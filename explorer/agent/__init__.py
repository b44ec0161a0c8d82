"""The agent. LangChain is imported only when a model is first used."""

from ...runtime.runner.env_file import read_dotenv
from .api import Agent, create_agent
from .doctor import run_checks
from .events import (
    Done,
    Event,
    Failed,
    Note,
    Spend,
    Spent,
    Step,
    Text,
    ToolCall,
    ToolResult,
    WorkerProgress,
    in_a_line,
)
from .inputs import Inputs, RunSpec, check_inputs
from .job import Job, tool_context_for
from .models import MODEL_FORMS, PROVIDERS, Model, chat_model, model_name
from .prompts import VALUES, about_secrets
from .result import ExportedSkill, Result, exported, name_for
from .settings import MAIN_STEPS, MAX_CREDITS, MAX_SECONDS, MAX_TOKENS, Settings, Subagent

__all__ = [
    "MAIN_STEPS",
    "MAX_CREDITS",
    "MAX_SECONDS",
    "MAX_TOKENS",
    "MODEL_FORMS",
    "PROVIDERS",
    "VALUES",
    "Agent",
    "Done",
    "Event",
    "ExportedSkill",
    "Failed",
    "Inputs",
    "Job",
    "Model",
    "Note",
    "Result",
    "RunSpec",
    "Settings",
    "Spend",
    "Spent",
    "Step",
    "Subagent",
    "Text",
    "ToolCall",
    "ToolResult",
    "WorkerProgress",
    "about_secrets",
    "chat_model",
    "check_inputs",
    "create_agent",
    "exported",
    "in_a_line",
    "model_name",
    "name_for",
    "read_dotenv",
    "run_checks",
    "tool_context_for",
]  # fmt: skip
