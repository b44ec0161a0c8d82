"""wellworn feed"""

import click

from ..runtime import Usage
from ..runtime.fetch import origin_of
from ..runtime.runner.terminal import say
from .listing import show


@click.command("feed")
@click.argument("name")
@click.option(
    "--server", default="http://localhost:3000", metavar="URL", help="Where `wellworn serve` is reached."
)
@click.option("--revoke", is_flag=True, help="Turn the feed off. Its address never works again.")
def command(name: str, server: str, revoke: bool) -> int:
    """Turn on an Atom feed of a monitor's changes, and print its secret address."""
    from ..scheduler import Store, open_feed, revoke_feed

    if revoke:
        say(f"The feed of {name} is revoked." if revoke_feed(Store(), name) else f"{name} has no feed.")
        return 0
    if origin_of(server) is None:
        raise Usage(f"--server takes an address such as http://localhost:3000, not {server!r}.")
    show([server.rstrip("/") + open_feed(Store(), name)])
    say("`wellworn serve` serves it. Anyone with the address can read the changes, until you --revoke it.")
    return 0
