"""What `explore` and `plan` both take."""

import click

from ..explorer.agent import MODEL_FORMS
from .authoring import FILE, FOLDER, together

task_options = together(
    click.argument("task"),
    click.option("--url", "urls", multiple=True, metavar="URL", help="Where to start. May be given several times."),
    click.option("--schema", type=FILE, help='A JSON Schema, or an example such as {"name": "", "price": 0}.'),
    click.option(
        "--model", metavar="PROVIDER:ID", help=f"{MODEL_FORMS}. Default: $WELLWORN_MODEL."
    ),
    click.option(
        "--skill", "skills", multiple=True, metavar="NAME",
        help="Load a playbook up front, such as deep-research, or a compiled skill.",
    ),
    click.option("--playbooks", multiple=True, type=FOLDER, metavar="DIR", help="A folder of your own playbooks."),
    click.option("--file", "files", multiple=True, type=FILE, help="A text file for the agent to work from."),
)  # fmt: skip
