"""The token, the Host, other sites' pages, bodies, and what errors tell."""

import re
import socket

import pytest
from lamps import TASK, learned, stock

from wellworn.runtime import Usage
from wellworn.scheduler import StoreError
from wellworn.server import Settings
from wellworn.server.masking import Mask


def operations(api):
    paths = api.stranger.get("/openapi.json").json()["paths"]
    return [(method.upper(), re.sub(r"\{\w+\}", "1", path), about) for path in paths for method, about in paths[path].items()]  # fmt: skip


def test_every_route_but_the_front_page_and_secret_addresses_needs_the_token(api):
    guarded = [each for each in operations(api) if each[1] not in ("/", "/feeds/1.atom", "/snapshots/1")]
    assert {"/v1/run", "/v1/learn", "/v1/monitors"} <= {path for _, path, _ in guarded}
    for method, path, about in [*guarded, ("GET", "/not-yet-written", {"security": True}), ("POST", "/", {"security": True})]:  # fmt: skip
        response = api.stranger.request(method, path, json={})
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer"), path
        assert "Authorization: Bearer" in response.json()["error"]
        assert about["security"]


def test_only_the_whole_token_in_its_header_counts(api):
    token = api.token
    for given in [
        "Bearer",
        f"Bearer {token[:-1]}",
        f"Bearer {token}x",
        f"Basic {token}",
        token,
        "Bearer é".encode(),
    ]:
        assert api.stranger.get("/v1/skills", headers={"Authorization": given}).status_code == 401
    assert (
        api.stranger.get(f"/v1/skills?token={token}", headers={"Cookie": f"token={token}"}).status_code == 401
    )
    assert api.stranger.get("/", headers={"Authorization": "Bearer old"}).status_code == 401
    assert api.stranger.get("/v1/skills", headers={"Authorization": f"bearer {token}"}).status_code == 200


def test_each_server_makes_a_token_of_its_own_unless_one_is_set(monkeypatch):
    monkeypatch.setenv("WELLWORN_TOKEN", " ")
    assert len({Settings().token for _ in range(3)}) == 3
    monkeypatch.setenv("WELLWORN_TOKEN", "chosen\n")
    assert Settings().token == "chosen"
    assert "chosen" not in repr(Settings())


def test_the_open_files_lead_nowhere_else(api):
    assert api.stranger.get("/static/index.html").status_code == 200
    for target in [
        "/static/../app.py",
        "/static/%2e%2e/app.py",
        "/static/../v1/skills",
        "/static//" + "x" * 300,
    ]:
        with socket.create_connection(("127.0.0.1", api.server.port)) as line:
            line.sendall(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert line.recv(12) == b"HTTP/1.1 404", target


def test_a_browser_gets_the_web_app_and_no_cookie_or_frame(api):
    page = api.stranger.get("/", headers={"Accept": "text/html,*/*"})
    assert page.text.startswith("<!doctype html>")
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert api.token not in page.text
    answer = api.get("/v1/skills")
    assert (answer.headers["cache-control"], answer.headers["x-content-type-options"]) == (
        "no-store",
        "nosniff",
    )
    assert not api.client.cookies


def test_a_host_name_that_the_operator_did_not_give_is_refused(serve):
    api = serve(hostnames=["Data.example"])
    for host in ["localhost", "LOCALHOST:8022", "127.0.0.1:1", "[::1]:3000", "data.example:443"]:
        assert api.get("/v1/skills", headers={"Host": host}).status_code == 200, host
    for host in ["rebound.example", "localhost.rebound.example", "127.0.0.1.rebound.example", "localhost@rebound.example"]:  # fmt: skip
        for path in ("/", "/v1/skills", "/static/index.html"):
            assert api.get(path, headers={"Host": host}).status_code in (400, 403), host
    assert "--hostname" in api.get("/", headers={"Host": "rebound.example"}).json()["error"]


def test_another_sites_page_is_refused_even_with_the_token(api, model, site):
    foreign = [{"Origin": "https://other.example"}, {"Origin": site.origin}, {"Origin": "null"}]
    for headers in [*foreign, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}]:
        response = api.post("/v1/plan", json={"prompt": TASK}, headers=headers)
        assert (response.status_code, "--cors" in response.text) == (403, True)
    asking = api.stranger.options("/v1/run", headers=foreign[0] | {"Access-Control-Request-Method": "POST"})
    assert asking.status_code == 403
    assert not [name for name in asking.headers if name.startswith("access-control")]
    assert not model.requests
    assert api.post("/v1/plan", json={"prompt": TASK}, headers={"Origin": api.origin}).status_code == 200


def test_cors_opens_to_the_named_site_alone_which_still_needs_the_token(serve):
    api, friend = serve(cors=["https://app.example/"]), {"Origin": "https://app.example", "Sec-Fetch-Site": "cross-site"}  # fmt: skip
    wanted = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type",
    }
    assert api.stranger.options("/v1/run", headers=friend | wanted).status_code == 200
    assert api.get("/v1/skills", headers=friend).headers["access-control-allow-origin"] == friend["Origin"]
    assert api.stranger.get("/v1/skills", headers=friend).status_code == 401
    assert api.get("/v1/skills", headers={"Origin": "https://other.example"}).status_code == 403


def test_a_body_past_the_limit_is_refused_before_it_is_all_sent(serve):
    api = serve(max_body=1_000)
    head = f"POST /v1/run HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {api.token}\r\n"
    for rest in ["Content-Length: 999999999\r\n\r\n", "Transfer-Encoding: chunked\r\n\r\n" + f"200\r\n{'x' * 512}\r\n" * 2]:  # fmt: skip
        with socket.create_connection(("127.0.0.1", api.server.port), timeout=60) as line:
            line.sendall((head + rest).encode())
            assert line.recv(12) == b"HTTP/1.1 413"


def test_a_body_must_be_plain_json(api, model):
    def send(body, kind="application/json"):
        response = api.post("/v1/plan", content=body, headers={"Content-Type": kind})
        return response.status_code, response.json().get("error")

    assert send('{"prompt": "x"}', "text/plain")[0] == 415
    deep = '{"prompt": "x", "schema": ' + "[" * 500 + "]" * 500 + "}"
    for body, words in [
        ("{", "not valid JSON"), ('{"prompt": "\\ud800"}', "not valid JSON"), ('{"prompt": NaN}', "not valid JSON"),
        (b'{"prompt": "\xff"}', "not valid JSON"), ('{"prompt": "\\u0000"}', "NUL"), (deep, "nested"),
        ("", "The body is required"), ("[]", "The body"),
    ]:  # fmt: skip
        status, error = send(body)
        assert (status, words in error) == (400, True), error
    assert not model.requests
    assert send('\ufeff{"prompt": "x"}', "Application/JSON; charset=utf-8") == (200, None)


def test_callers_name_no_path_address_key_variable_or_script(api, model, site, make_site, tmp_path):
    other = make_site({"*": {"type": "string"}})
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "SKILL.md").write_text("---\nname: own\ndescription: Private.\n---\nPrivate words.")
    (tmp_path / "own" / "workflow.py").touch()
    (file := tmp_path / "schema.json").write_text('{"type": "string"}')
    api.workflows.mkdir()
    elsewhere = {
        "provider": "openai",
        "model": "scripted",
        "baseURL": other.url("/v1"),
        "apiKey": "sk-callers-own",
    }
    for more in [
        {"model": elsewhere}, {"subAgentModel": elsewhere}, {"subAgents": [{"id": "a", "description": "", "model": elsewhere}]},
        {"model": "openai:../files"}, {"model": "openai:a?b=c"}, {"model": f"openai:{other.origin}"},
        {"skills": [str(tmp_path / "own")]}, {"skills": ["../own"]}, {"subAgents": [{"id": "a", "description": "", "skills": ["../own"]}]},
        {"schema": str(file)}, {"schema": {"$ref": file.as_uri()}}, {"schema": {"$ref": other.url("/s.json")}},
        {"urls": [file.as_uri()]}, {"exportSkill": str(tmp_path / "out")}, {"secrets": {"OPENAI_API_KEY": site.origin}},
        {"files": [str(file)]}, {"uploads": []}, {"workflow": "import os"}, {"ignoreRobots": True}, {"allow": [other.origin]},
    ]:  # fmt: skip
        response = api.post("/v1/run", json={"prompt": TASK} | more)
        assert response.status_code == 400, (more, response.text)
        assert "sk-callers-own" not in response.text
    stock(site)
    for more in [
        {"secrets": {"OPENAI_API_KEY": site.origin}},
        {"out": "x"},
        {"script": ""},
        {"ignore_robots": True},
    ]:
        assert learned(api, site.url(), **more).status_code == 400
    assert learned(api, site.url(), name="../lamps").json()["name"] == "lamps"
    for skill in ["../own", str(tmp_path / "own"), ".."]:
        assert api.post("/v1/monitors", json={"skill": skill, "every": "1h"}).status_code == 404
    assert api.post("/v1/workflows/..%2Fown/replay").status_code == 404
    for more in [{"notify": ["${OPENAI_BASE_URL}"]}, {"notify": ["json://hook.example/${OPENAI_API_KEY}"]}, {"model": "openai:x"}, {"allowed": None}]:  # fmt: skip
        assert api.post("/v1/monitors", json={"skill": "lamps", "every": "1h"} | more).status_code == 400
    assert (model.requests, other.requests) == ([], [])


def test_a_callers_words_stay_text_in_the_script_that_the_server_runs(api, site, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    stock(site)
    for words in [f'"""\n{code}\n"""', f'" + str({code}) + "', f"{{{code}}}", f"\\\n{code} #"]:
        examples = [
            {"url": site.url("/?q=" + words), "values": [{words: "Brass lamp"}, {words: "Paper lamp"}]}
        ]
        answer = learned(api, "", words, examples=examples)
        assert answer.status_code in (200, 400, 422)
    names = api.server.service.shelf.names()
    assert names
    for name in names:
        assert api.post(f"/v1/workflows/{name}/replay").json()["status"] == "ok"
    assert not (tmp_path / "ran").exists()


def test_no_answer_names_a_folder_of_the_server(api, site, tmp_path, home):
    stock(site)
    learned(api, site.url())
    api.post("/v1/monitors", json={"skill": "lamps", "every": "1h"})
    paths = [
        (method, path.replace("/1", "/lamps", 1)) for method, path, _ in operations(api) if method != "DELETE"
    ]
    for damage in ["", "schema.json", "workflow.py"]:
        if damage:
            (api.workflows / "lamps" / damage).write_text("raise OSError(__file__)")
        for method, path in paths:
            response = api.request(method, path)
            assert response.status_code < 500, (path, response.text)
            assert str(tmp_path) not in response.text, path
            assert str(home) not in response.text, path


@pytest.mark.parametrize(
    ("error", "status"), [(KeyError("db.inner.example"), 500), (StoreError("db.inner.example"), 503)]
)
def test_a_bug_or_a_broken_store_is_told_to_the_log_alone(api, caplog, error, status):
    @api.server.app.get("/broken")
    def broken():
        raise error

    response = api.get("/broken")
    assert (response.status_code, "server's log" in response.json()["error"]) == (status, True)
    assert "db.inner.example" not in response.text
    assert "db.inner.example" in caplog.text


def test_the_mask_hides_paths_and_keys_and_leaves_addresses(tmp_path, home, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "correct horse")
    monkeypatch.setenv("no_proxy", "shop.example")
    mask = Mask(Settings(workflows=tmp_path / "kept"))
    assert mask(f"{tmp_path}/kept/lamps/schema.json is missing.") == "lamps/schema.json is missing."
    assert (
        mask(f"See {home}/traces/a.jsonl. It said correct horse.")
        == "See [a path on the server]. It said [hidden]."
    )
    assert mask(same := f"https://shop.example{tmp_path}/x is down.") == same


@pytest.mark.parametrize("wrong", [{"allow": ["*"]}, {"allow": ["localhost:8000"]}, {"allow": ["http://localhost/admin"]}, {"cors": ["https://*.example"]}, {"hostnames": ["a:80"]}, {"token": ""}])  # fmt: skip
def test_settings_that_would_not_do_what_they_seem_to_are_refused(wrong):
    with pytest.raises(Usage):
        Settings(**wrong)
