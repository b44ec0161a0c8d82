"""Whatever a caller has a model do shows in the overview."""

import threading

from lamps import LAMPS, TASK, reading, thinking, until
from scripted_model import format_output, scrape

from wellworn.explorer import token_usage as ledger


def spent(api):
    return api.get("/v1/overview").json()["asked"]


def test_runs_plans_and_heals_count_and_outlast_the_server(api, serve, model, site, monkeypatch):
    site["/"] = '<title>A lamp</title><main><h1>Brass lamp</h1><p class="price">$149.50</p></main>'
    model.turns += ["A plan.", scrape(site.url()), format_output(LAMPS[0])]
    asked = {"prompt": "Lamp", "urls": [site.url()]}
    assert api.post("/v1/plan", json=asked).is_success
    name = api.post("/v1/run", json=asked | {"exportSkill": True}).json()["exportedSkill"]["name"]
    assert spent(api) == {"ever": 440, "today": 440}

    site["/"] = "<title>A lamp</title><main><h1>Brass lamp</h1><span>$39.25</span> <u>$4.95</u></main>"
    model.turns += [scrape(site.url()), format_output(LAMPS[0] | {"price": 39.25})]
    assert api.post(f"/v1/workflows/{name}/heal", json={"agent": True}).json()["tokens"] == 330
    monkeypatch.setattr(ledger, "DAY", -1)  # All of it is over a day old.
    assert spent(serve()) == {"ever": 770, "today": 0}


def test_a_run_counts_while_it_goes_on_and_when_it_is_broken_off(api, model, site):
    model.turns += [reading(site)[0], thinking(threading.Event())]
    with api.stream("POST", "/v1/run", json={"prompt": TASK, "urls": [site.url()], "stream": True}):
        until(lambda: spent(api)["ever"] == 110)
    until(lambda: not api.server.service.runs)
    assert spent(api)["ever"] >= 110  # The request that was cut off is estimated.


def test_the_command_line_counts_too(api, model, site, wellworn):
    site["/"] = '<title>A lamp</title><main><h1>Brass lamp</h1><p class="price">$149.50</p></main>'
    model.turns += [scrape(site.url()), format_output(LAMPS[0])]
    assert wellworn("explore", "Lamp", "--url", site.url(), "--out", "lamp").returncode == 0
    site["/"] = "<title>A lamp</title><main><h1>Brass lamp</h1><span>$39.25</span> <u>$4.95</u></main>"
    model.turns += [scrape(site.url()), format_output(LAMPS[0] | {"price": 39.25})]
    assert "330 tokens" in wellworn("heal", "lamp").stderr
    assert spent(api) == {"ever": 660, "today": 660}
