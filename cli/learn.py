"""wellworn learn"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..compiler import Declined, Steps, check_destination
from ..compiler.selection import parse_steps
from ..compiler.verify import is_edited
from ..explorer import Given, learn, learn_more, read_examples
from ..explorer.examples import GivenList, from_pairs
from ..runtime import Usage
from ..runtime.fetch import Picked
from ..runtime.fetch.secrets import declared
from ..runtime.runner.terminal import pairs, say
from .authoring import (
    FILE,
    access_options,
    ask_on_terminal,
    confirmer,
    default_folder,
    skill_options,
    tell_declined,
)
from .review import write_reviewed

if TYPE_CHECKING:
    from ..compiler.proposals import Choose


@click.command("learn")
@click.argument("url", required=False)
@click.argument("values", nargs=-1, metavar="[FIELD=VALUE]...")
@click.option(
    "--examples", type=FILE, help="A JSON, YAML or CSV file of examples, instead of URL and values."
)
@click.option(
    "--all", "as_list", is_flag=True, help="The values are one record of a list: collect all of them."
)
@click.option("--add", is_flag=True, help="Add these examples to the skill in --out.")
@click.option(
    "--through",
    multiple=True,
    metavar="URL",
    help="A list that links to URL: read every page that it links to.",
)
@skill_options
@access_options
@click.option("--where", multiple=True, metavar="CONDITION", help="Keep records such as 'price < 900'.")
@click.option("--sort", metavar="FIELD", help="Sort by this field, lowest first; -FIELD for highest first.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Keep the first N records.")
@click.option("--aggregate", metavar="HOW", help="Give one figure: min:FIELD, max:FIELD, sum:FIELD or count.")
def command(
    *, url: str | None, values: tuple[str, ...], examples: Path | None, as_list: bool, add: bool, out: Path | None,
    force: bool, param: tuple[str, ...], drop: tuple[str, ...], max_pages: int | None, ignore_robots: bool,
    where: tuple[str, ...], sort: str | None, top: int | None, aggregate: str | None, fetcher: Picked,
    secret: tuple[str, ...], yes: bool, login: str | None, user: str | None, headers: dict[str, str],
    rate: str | None, proxy: str | None, public: tuple[str, ...], through: tuple[str, ...],
) -> int:  # fmt: skip
    """Learn a skill from a page's address, or from a few values that it shows. It needs no model and no key.

    \b
      wellworn learn https://shop.example/all
      wellworn learn https://shop.example/p/1 name='Copper kettle' price=349.50
      wellworn learn https://shop.example/all name='Copper kettle' price=349.50 --all

    With no values, it proposes what the page is about: its main list, or its product, job, event or article.

    A number is read as a number, and 2026-03-25 as a date, however the page spells them. To keep digits as
    text, put double quotes inside the single ones: sku='"1042"'. A list is JSON: tags='["red", "blue"]'.
    """
    if (url is None) == (examples is None):
        raise Usage(
            "Give either a URL, with any FIELD=VALUE pairs, or --examples FILE. See `wellworn learn --help`."
        )
    steps = _steps(where, sort, top, aggregate)
    given: list[Given] = []
    if examples:
        given = read_examples(examples)
    elif url and (values or add):
        given = [from_pairs(url, values, as_list=as_list or bool(steps))]
    if through and not given:
        raise Usage("--through needs example values from one of the pages that its list links to.")
    if through:
        given[0] = replace(given[0], through=[GivenList(each) for each in through])
    folder = out or default_folder(url or given[0].url)
    try:
        if add:
            if any(
                [
                    steps,
                    param,
                    max_pages,
                    ignore_robots,
                    rate,
                    proxy,
                    secret,
                    login,
                    headers,
                    fetcher != "auto",
                ]
            ):
                raise Usage(
                    "--add keeps the skill's parameters, steps, limits and login. To change them, learn it anew."
                )
            if is_edited(folder) and not force:
                raise Usage(f"The script in {folder} has been edited. Add --force to lose those edits.")
            skill = learn_more(
                folder, given, drop=drop, public=public, confirm=confirmer(yes), ask=ask_on_terminal, tell=say
            )
        else:
            check_destination(folder, replace=force)
            skill = learn(
                given or url or "", choose=None if given else _chooser(only_lists=as_list),
                params=pairs(param, "--param"), steps=steps, drop=drop, max_pages=max_pages,
                ignore_robots=ignore_robots, fetcher=fetcher, secrets=declared(secret), login=login, user=user,
                headers=headers, public=public, rate=rate, proxy=proxy,
                confirm=confirmer(yes), ask=ask_on_terminal, tell=say,
            )  # fmt: skip
    except Declined as declined:
        return tell_declined(declined)
    return write_reviewed(skill, folder, replace=force or add)


def _chooser(*, only_lists: bool) -> "Choose":
    from .proposals import choose  # Learning from examples does not wait for it.

    return partial(choose, only_lists=only_lists)


def _steps(where: tuple[str, ...], sort: str | None, top: int | None, aggregate: str | None) -> Steps | None:
    how, _, of = (aggregate or "").partition(":")
    if aggregate and aggregate != "count" and (how not in ("min", "max", "sum") or not of):
        raise Usage(f"--aggregate takes min:FIELD, max:FIELD, sum:FIELD or count, not {aggregate!r}.")
    steps = parse_steps(where, sort, top).model_copy(update={"aggregate": how or None, "of": of or None})
    return None if steps == Steps() else steps
