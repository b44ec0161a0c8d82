"""SKILL.md lets a coding agent choose, run and edit a skill."""

import json
import re

from learning import Learned

from wellworn.compiler import accept_output, replay_evidence
from wellworn.explorer.playbooks import read_playbook

PAGE = "<h1>Swift ``` &lt;b&gt;</h1><p class=rate>€57.50</p><p class=dep>€100.00</p>"
BOAT = {"boat": "Swift ``` <b>", "hire": 57.5}


def test_it_has_the_task_and_a_sample_whose_text_stays_text(tmp_path):
    Learned(PAGE, BOAT, prompt='The "hire" of\n---\nthis boat').skill.write(folder := tmp_path / "boat")
    assert read_playbook(folder).description.startswith("The 'hire' of - this boat. Collects boat and hire")
    sample = re.search(r"(?s)```json\n(.*?)```", (folder / "SKILL.md").read_text())[1]
    assert json.loads(sample) == BOAT
    as_advice = read_playbook(folder).body
    assert ("Read `boat`" in as_advice, "```" in as_advice) == (True, False)


def test_an_edit_that_is_meant_can_be_accepted(tmp_path):
    Learned(PAGE, BOAT).skill.write(folder := tmp_path / "boat")
    script = folder / "workflow.py"
    script.write_text(script.read_text().replace(".rate", ".dep"))
    assert replay_evidence(folder).status == "stale"
    assert "57.5" in accept_output(folder)
    assert replay_evidence(folder).data == BOAT | {"hire": 100}
