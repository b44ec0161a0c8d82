"""schemathesis over the whole OpenAPI document. The addresses that it makes up can reach nothing but stand-ins."""

import os
import socket
import time
from contextlib import suppress
from pprint import pformat

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from lamps import LAMPS, learned, stock
from loopback import Reply
from schemathesis.specs.openapi import _hypothesis, checks

# For each route. A third as many are invalid, as those are slow to make.
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))
SEED = int(os.environ.get("FUZZ_SEED", "1"))
CHECKS = [checks.response_schema_conformance, checks.content_type_conformance]


@pytest.fixture
def proxy(make_site, monkeypatch, model, site):
    """libcurl gives every address to a proxy that refuses, and looks none up itself. Python can look no name up, nor
    connect to any port but this test's. There is no browser, no search and no daemon.
    """
    refusing, look_up, connect = (
        make_site({"*": Reply(status=403)}),
        socket.getaddrinfo,
        socket.socket.connect,
    )
    refusing.ports = {refusing.port, model.site.port, site.port}

    def numbers_only(host, port, family=0, type=0, proto=0, flags=0):
        return look_up(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    def own_only(self, address):
        if address[:1] != ("127.0.0.1",) or address[1] not in refusing.ports:
            raise PermissionError(address)
        return connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", numbers_only)
    monkeypatch.setattr(socket.socket, "connect", own_only)
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, refusing.origin)
    monkeypatch.setenv("no_proxy", f"127.0.0.1:{model.site.port},127.0.0.1:{site.port}")
    monkeypatch.setenv("WELLWORN_BROWSER", "none-in-this-test")
    return refusing


@pytest.fixture
def fenced(proxy, serve, site):
    api = serve(allow=[site.origin], max_steps=1)
    proxy.ports.add(api.server.port)
    return api


@pytest.fixture(autouse=True)
def older_generator(monkeypatch):
    """schemathesis's newer generator needs an older jsonschema-rs than ours. This picks its other one."""
    monkeypatch.setattr(_hypothesis, "_canonical_strategy_or_none", lambda *_: None)


def test_the_fence_holds(fenced, proxy, make_site):
    assert learned(fenced, "http://shop.example/").is_error
    assert proxy.requests[-1].target.startswith("http://shop.example/")
    with pytest.raises(socket.gaierror):
        socket.getaddrinfo("localhost", 80)
    with pytest.raises(PermissionError):
        socket.create_connection(("127.0.0.1", make_site().port))


def test_no_request_gets_a_500_or_an_answer_that_the_document_does_not_describe(
    fenced, site, tmp_path, caplog
):
    stock(site)
    schema = schemathesis.openapi.from_dict(fenced.get("/openapi.json").json())
    operations = [found.ok() for found in schema.get_all_operations()]
    answered, bugs, direct = set(), {}, requests.Session()
    direct.trust_env = False

    def fuzz(operation, mode, count):
        @seed(SEED)
        @settings(max_examples=count, database=None, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))  # fmt: skip
        @given(operation.as_strategy(generation_mode=mode), st.booleans())
        def send(case, is_made_up):
            if not is_made_up:
                _aim(case, site, draft)
            response = case.call(base_url=fenced.origin, headers=fenced.headers, session=direct, timeout=120)
            if response.status_code >= 500:  # All are gathered, and told at the end.
                said = [line for line in caplog.messages if line.startswith("bug")][-1:]
                bugs[operation.label, *said] = case.path_parameters, case.query, case.body
            assert str(tmp_path) not in response.text
            assert response.status_code < 400 or response.json()["error"]
            case.validate_response(response, checks=CHECKS)
            if response.status_code < 400:
                answered.add(operation.label)

        send()

    for operation in operations:
        _furnish(fenced, site)
        draft = _opened(fenced, site) if "/drafts/" in operation.path else None
        fuzz(operation, schemathesis.GenerationMode.POSITIVE, EXAMPLES)
        if operation.body or operation.query:
            with suppress(Unsatisfiable):  # Some queries cannot be wrong.
                fuzz(operation, schemathesis.GenerationMode.NEGATIVE, EXAMPLES // 3 + 1)
    assert not bugs, pformat(bugs)
    assert len(answered) > len(operations) * 2 // 3, "Most routes were never reached past their first check."


def test_a_huge_example_number_is_declined(fenced, site):
    stock(site)
    assert (
        learned(fenced, "", examples=[{"url": site.url(), "values": [{"price": 1.7e308}]}]).status_code == 422
    )


def _furnish(api, site):
    """A skill with a monitor and a history, also after a route has deleted them."""
    if api.get("/v1/workflows/lamps").is_error:
        assert learned(api, site.url()).is_success
    if api.post("/v1/monitors", json={"skill": "lamps", "every": "1h"}).is_success:
        for lamps in (LAMPS[:3], LAMPS):
            stock(site, lamps)
            api.post("/v1/monitors/lamps/run")


def _opened(api, site):
    """The id of a draft that has been verified."""
    draft = api.post("/v1/drafts", json={"url": site.url()}).json()["id"]
    while api.get(f"/v1/drafts/{draft}").json()["doing"]:
        time.sleep(0.02)
    return draft


def _aim(case, site, draft):
    """Made-up names and addresses end at the first check, so some requests get real ones."""
    if "name" in (case.path_parameters or ()):
        case.path_parameters["name"] = "lamps"
    if draft:
        case.path_parameters["id"] = draft
    if isinstance(body := case.body, dict):
        real = {"skill": "lamps", "monitor": "lamps", "names": ["lamps"], "urls": [site.url()], "skills": []}
        if "/receivers" in case.operation.path:
            real["url"] = f"json://127.0.0.1:{site.port}/hook"
        body |= {name: value for name, value in real.items() if name in body}
        for example in body["examples"] if isinstance(body.get("examples"), list) else ():
            if isinstance(example, dict):
                example["url"] = site.url()
