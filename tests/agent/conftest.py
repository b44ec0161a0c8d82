import pytest
from scripted_model import ScriptedModel


@pytest.fixture
def script(make_site, monkeypatch):
    """Starts a model that takes these turns, and points this process and its children at it."""

    def start(*turns):
        model = ScriptedModel(make_site(), *turns)
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        return model

    return start
