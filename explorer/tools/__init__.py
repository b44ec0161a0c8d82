"""What an explorer can do: one tool a file, with no word of LangChain. The agent and MCP both serve them."""

from .addresses import urls_in
from .answers import wanted_schema
from .completeness import lists_in
from .context import ToolContext
from .diagnose import Diagnose
from .excerpts import PAGE_TOKENS, parts_about, parts_of
from .executor import ToolExecutor
from .extract import ExtractToAnswer
from .files import FILE_BYTES, ROOT, File, Files, dumped
from .format_output import AnswerArguments, FormatOutput
from .markdown import text_for
from .playbook import LoadPlaybook
from .registry import FOR_WORKERS, build_tools
from .report import Report, WorkerReport, pages_read
from .review import ReviewScript
from .reviewing import close_unanswered
from .scrape import Scrape
from .search_providers import provider
from .tool import Arguments, Described, Tool, call, is_error, listed, parsed, recorded, schema_of
from .untrusted_text import as_untrusted, quoted_url

__all__ = [
    "FILE_BYTES",
    "FOR_WORKERS",
    "PAGE_TOKENS",
    "ROOT",
    "AnswerArguments",
    "Arguments",
    "Described",
    "Diagnose",
    "ExtractToAnswer",
    "File",
    "Files",
    "FormatOutput",
    "LoadPlaybook",
    "Report",
    "ReviewScript",
    "Scrape",
    "Tool",
    "ToolContext",
    "ToolExecutor",
    "WorkerReport",
    "as_untrusted",
    "build_tools",
    "call",
    "close_unanswered",
    "dumped",
    "is_error",
    "listed",
    "lists_in",
    "pages_read",
    "parsed",
    "parts_about",
    "parts_of",
    "provider",
    "quoted_url",
    "recorded",
    "schema_of",
    "text_for",
    "urls_in",
    "wanted_schema",
]  # fmt: skip
