"""What the manual names exists: commands, options, files, pages and headings."""

import re
import shlex

import click
import pytest
from manual import PAGES, ROOT, blocks_of, commands_in, name_of, prose_of

from wellworn import runtime
from wellworn.cli.group import COMMANDS, wellworn

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def command_named(name):
    assert name in COMMANDS, f"wellworn {name} is no command"
    return wellworn.get_command(click.Context(wellworn), name)


def options_of(command):
    own = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
    return own.union({"--help"}, *map(options_of, getattr(command, "commands", {}).values()))


def parse(command, words):
    """As far as click goes without calling the command, or looking for its files."""
    _, rest, _ = command.make_parser(click.Context(command)).parse_args(words)
    if isinstance(command, click.Group) and rest:
        parse(command.commands[rest[0]], rest[1:])
    else:
        assert rest == []


@each_page
def test_every_command_in_a_block_parses(page):
    lines = (
        line
        for kind, code in blocks_of(page)
        if kind not in ("python", "output")
        for line in commands_in(code)
    )
    for line in lines:
        for call in re.findall(r"(?:^|bin/|&& )wellworn ([^&|>]+)", line):
            name, *words = shlex.split(call, comments=True)
            parse(command_named(name), words)
        for file in re.findall(r"\b(?:benchmarks|examples|tests)/[\w/.]+", line):
            assert (ROOT / file).exists()
        for target in re.findall(r"^make (\w+)", line):
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()


@each_page
def test_every_option_in_the_prose_exists(page):
    known = options_of(wellworn).union(*(options_of(command_named(name)) for name in COMMANDS))
    for code in re.findall(r"`([^`]+)`", prose_of(page)):
        options = set(re.findall(r"(?<!\S)--[a-z][\w-]*", code))
        if called := re.match(r"wellworn ([a-z]+)", code):
            assert options <= options_of(command_named(called[1])), code
        elif code.startswith("--"):
            assert options <= known, code


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", prose_of(target))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_every_word_of_a_workflow_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    words = [name for name in runtime.__all__ if name.islower()]
    assert [name for name in words if not re.search(rf"[`@]{name}\b|\b{name}\(", manual)] == []


def options_in_the_reference(name):
    """The options in those sections whose heading names the command."""
    sections = re.split(r"(?m)^#+ ", prose_of(ROOT / "docs/reference/commands.md"))
    own = [section for section in sections if f"`{name}`" in section.partition("\n")[0]]
    assert own, f"No heading names {name}"
    return set(re.findall(r"--[a-z][\w-]*", "".join(own)))


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_every_option(name):
    options = {option for option in options_of(command_named(name)) if option.startswith("--")}
    assert options - options_in_the_reference(name) == {"--help"}


def test_the_reference_has_exactly_the_variables_of_the_source():
    folders = ("cli", "compiler", "explorer", "runtime", "scheduler", "server")
    source = "".join(file.read_text("utf-8") for name in folders for file in (ROOT / name).rglob("*.py"))
    reference = prose_of(ROOT / "docs/reference/environment.md")
    variable = re.compile(r"\bWELLWORN_[A-Z_]+")
    assert set(variable.findall(reference)) == set(variable.findall(source))


def test_the_architecture_names_every_folder():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    layers = ("cli", "compiler", "explorer", "runtime", "scheduler", "server")
    folders = {file.parent.name for layer in layers for file in (ROOT / layer).rglob("__init__.py")}
    assert {name for name in folders if not re.search(rf"[`/]{name}/`", text)} == set()


def test_every_file_in_the_architecture_exists_where_it_says():
    rows = re.findall(r"(?m)^\|.*", (ROOT / "docs/architecture.md").read_text("utf-8"))
    missing, within = [], ""
    for row, following in zip(rows, [*rows[1:], ""], strict=True):
        if following.startswith("|---"):
            within = "".join(re.findall(r"`(.+/)`", row))
            continue
        folders = ["", *re.findall(r"`([\w/]+/)`", row.split("|")[1])]
        names = re.findall(r"`([\w/]+(?:/|\.py|\.js))`", row)
        missing += [n for n in names if not any((ROOT / within / each / n).exists() for each in folders)]
    assert len(rows) > 50
    assert missing == []
