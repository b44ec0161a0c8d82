import pytest
from bookshop import Bookshop

from wellworn.compiler import compile_trace, load_trace, replay_evidence
from wellworn.explorer import learn
from wellworn.runtime import load_workflow


@pytest.fixture
def shop(site):
    return Bookshop(site)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "skill"


@pytest.fixture
def write(folder):
    """Writes a skill whose saved pages must replay, and gives the function that runs it live."""

    def written(skill):
        skill.write(folder, replace=True)
        assert replay_evidence(folder).status == "ok"
        return lambda **params: load_workflow(folder).run(params)

    return written


@pytest.fixture
def learned(write):
    return lambda *examples, **options: write(learn(examples, **options))


@pytest.fixture
def explored(write):
    def written(result):
        assert result.skill, result.problem
        assert compile_trace(load_trace(result.trace.folder)).script == result.skill.script
        return write(result.skill)

    return written
