"""Runs a workflow's shell steps as GitHub's runner does, against a bare repository and a stand-in for `gh`."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

# Keeps pull requests in $PULLS. Like the real one, it needs a token, a pushed branch, and no open twin.
GH = r"""#!/usr/bin/env bash
set -eu
[[ ${GH_TOKEN:-} ]] || { echo "gh: set GH_TOKEN" >&2; exit 4; }
verb="$1 $2"; shift 2
declare -A given
while (($#)); do given[$1]=$2; shift 2; done
case $verb in
  "auth setup-git") ;;
  "api repos/team/data") jq --raw-output "${given[--jq]}" "$PULLS.repository" ;;
  "pr list")
    jq --arg head "${given[--head]}" --arg state "${given[--state]}" \
      'map(select(.head == $head and .state == $state) | {url, isCrossRepository})' "$PULLS" ;;
  "pr create")
    [[ ! -e $PULLS.forbidden ]] || { echo "GitHub Actions is not permitted to create pull requests" >&2; exit 1; }
    git ls-remote --exit-code origin "refs/heads/${given[--head]}" > /dev/null
    pulls=$(jq --arg head "${given[--head]}" --arg base "${given[--base]}" --arg title "${given[--title]}" \
      --rawfile body "${given[--body-file]}" '
      if any(.head == $head and .state == "open" and (.isCrossRepository | not)) then error("it exists") else . end
      | . + [{$head, $base, $title, $body, state: "open", isCrossRepository: false, url: "pull/\(length + 1)"}]
      ' "$PULLS")
    echo "$pulls" > "$PULLS" ;;
  *) exit 1 ;;
esac
"""

# Notes each call, then runs this checkout's wellworn, or what a test has put in its place.
WELLWORN = """#!/usr/bin/env bash
echo "$* token=${{GH_TOKEN:-}} key=${{OPENAI_API_KEY:-}}" >> "$PULLS.calls"
env > "$PULLS.$1.env"
[[ ! -e $PULLS.before ]] || source "$PULLS.before"
exec {command} "$@"
"""


def git(folder, *words):
    who = ["-c", "user.name=Test", "-c", "user.email=test@shop.example", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *who, *words], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@dataclass
class Job:
    passed: bool = True
    log: str = ""
    summary: str = ""
    calls: list = field(default_factory=list)

    @property
    def installs(self):
        """The last word of each `pip install`, with --no-deps before it if that was given."""
        lines = [line.split() for line in self.log.splitlines() if line.startswith("python -m pip install")]
        return [("--no-deps " if "--no-deps" in words else "") + words[-1] for words in lines]

    @property
    def heals(self):
        return [call for call in self.calls if call.startswith("heal ")]


class GitHub:
    """`clone` is the user's own checkout, and `origin` the repository on the server."""

    def __init__(self, folder, forked_cli):
        self.folder, self.origin, self.clone = folder, folder / "origin.git", folder / "clone"
        self.secrets, self.variables = {}, {}
        self.set_visibility("public")
        git(folder, "init", "--quiet", "--bare", "--initial-branch=main", "origin.git")
        git(folder, "init", "--quiet", "--initial-branch=main", "clone")
        git(self.clone, "remote", "add", "origin", self.origin.as_uri())
        self.pulls = []
        (folder / "bin").mkdir()
        programs = {
            "gh": GH,
            "wellworn": WELLWORN.format(command=shlex.join([sys.executable, *forked_cli])),
            "python": '#!/bin/sh\nif [ "$1" = -m ]; then echo "python $*"; else echo LIST; fi\n',
            "sleep": "#!/bin/sh\n",
        }
        for name, text in programs.items():
            (folder / "bin" / name).write_text(text)
            (folder / "bin" / name).chmod(0o755)

    @property
    def pulls(self):
        return json.loads((self.folder / "pulls").read_text())

    @pulls.setter
    def pulls(self, pulls):
        (self.folder / "pulls").write_text(json.dumps(pulls))

    @property
    def commits(self):
        return git(self.origin, "log", "--format=%s", "main").splitlines()

    def set_visibility(self, visibility):
        (self.folder / "pulls.repository").write_text(json.dumps({"visibility": visibility}))

    def environment_of(self, command):
        """What the last call of this wellworn command was given."""
        lines = (self.folder / f"pulls.{command}.env").read_text().splitlines()
        return dict(line.partition("=")[::2] for line in lines)

    def show(self, path, branch="main"):
        return git(self.origin, "show", f"{branch}:{path}")

    def push(self):
        git(self.clone, "add", "--all")
        git(self.clone, "commit", "--quiet", "--message", "By hand")
        git(self.clone, "push", "--quiet", "origin", "main")

    def before_wellworn(self, script):
        (self.folder / "pulls.before").write_text(script)

    def run(self, event="schedule"):
        """Each job of the workflow that is on the server, by name."""
        workflow = yaml.safe_load(self.show(".github/workflows/wellworn.yml"))
        (job,) = workflow["jobs"].values()
        jobs = {}
        for matrix in job["strategy"]["matrix"]["include"]:
            jobs[matrix["name"]] = done = self._job(job, matrix, event)
            if not done.passed and job["strategy"].get("fail-fast", True):
                break
        return jobs

    def _job(self, job, matrix, event):
        temp, done = Path(tempfile.mkdtemp(dir=self.folder)), Job()
        context = {"github.token": "the-token"} | {f"matrix.{name}": value for name, value in matrix.items()}
        context |= {f"secrets.{name}": value for name, value in self.secrets.items()}
        context |= {f"vars.{name}": value for name, value in self.variables.items()}
        (calls := self.folder / "pulls.calls").write_text("")
        env = os.environ | {
            "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}", "PULLS": str(self.folder / "pulls"),
            "GIT_CONFIG_GLOBAL": os.devnull, "RUNNER_TEMP": str(temp), "WELLWORN_HOME": str(temp / "home"),
            "GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event, "GITHUB_REF": "refs/heads/main",
            "GITHUB_REF_NAME": "main", "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"), "GITHUB_REPOSITORY": "team/data",
        }  # fmt: skip
        env.pop("GH_TOKEN", None)
        (temp / "summary").touch()
        (temp / "work").mkdir()
        for step in job["steps"]:
            if step.get("uses", "").startswith("actions/checkout@"):
                git(temp, "clone", "--quiet", "--depth=1", self.origin.as_uri(), "work")
            if "run" not in step or not evaluate(step.get("if", "'yes'"), context):
                continue
            assert "${{" not in step["run"]
            own = {name: filled(value, context) for name, value in (job["env"] | step.get("env", {})).items()}
            (temp / "output").write_text("")
            shell = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]], cwd=temp / "work",
                env=env | own, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300, check=False,
            )  # fmt: skip
            done.log += shell.stdout
            for name, _, value in (
                line.partition("=") for line in (temp / "output").read_text().splitlines()
            ):
                context[f"steps.{step['id']}.outputs.{name}"] = value
            if shell.returncode:
                done.passed = False
                break
        done.summary, done.calls = (temp / "summary").read_text(), calls.read_text().splitlines()
        return done


def filled(text, context):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda match: evaluate(match[1], context), text)


def evaluate(expression, context):
    """GitHub's && and || give one of their operands, as Python's do. What is not set is empty."""
    words = {"&&": "and", "||": "or"}
    code = re.sub(
        r"('[^']*')|&&|\|\||[a-z]+\.[\w.]+",
        lambda match: match[1] or words.get(match[0]) or repr(context.get(match[0], "")),
        expression,
    )
    return eval(code.strip(), {"__builtins__": {}})
