"""A $WELLWORN_HOME that is full or read-only."""

import resource
from contextlib import contextmanager

import pytest
from scripted_sites import GOODS, PASSWORD, Members

from wellworn.compiler.skill import files_in
from wellworn.explorer import Given, learn
from wellworn.runtime import Usage, load_workflow
from wellworn.scheduler import heal
from wellworn.scheduler.skill_locks import key_of


@contextmanager
def full_disk():
    """The kernel refuses this process's writes, through its limit on the size of files."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_it_is_told_as_such_and_loses_nothing(site, home, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", PASSWORD)
    members, given = Members(site), [Given(site.url("/goods"), GOODS[:2])]
    login = {
        "secrets": {"SHOP_PASSWORD": site.origin},
        "login": site.url("/login"),
        "user": "ann@mail.example",
    }
    learn(given, **login).write(skill := tmp_path / "skill")
    files = files_in(skill)

    with pytest.raises(Usage, match=r"traces.* cannot be written.*WELLWORN_HOME"), full_disk():
        learn(given, **login)

    members.sessions.clear()
    with full_disk():
        outcome = load_workflow(skill).run()
    assert (outcome.exit_code, "WELLWORN_HOME" in outcome.problems[0], members.logins) == (64, True, 1)

    (home / "locks" / f"{key_of(skill)}.lock").mkdir(parents=True)  # Not even root can open that to write.
    with pytest.raises(Usage, match=r"\.lock cannot be written.*WELLWORN_HOME"):
        heal(skill)
    assert (files_in(skill), load_workflow(skill).run().data) == (files, GOODS[:6])
