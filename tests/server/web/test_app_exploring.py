import threading
import time

from chandler import GOODS, ok
from loopback import Reply
from screen import column, expect, give_task, health, part, press, teach
from scripted_model import format_output, report, scrape


def held(turn):
    """A turn that the model is slow over: until the event is set."""
    asked, go = threading.Event(), threading.Event()
    return (lambda _: (asked.set(), go.wait(120), turn)[2]), asked, go


def test_a_task_streams_in_and_becomes_a_monitor(model, serve, shop, visit):
    answer, _, go = held(format_output(shop.rows))
    model.turns = [scrape(shop.url), answer]
    page = visit(serve(daemon=True).server.link)
    give_task(page, "Prices of the goods", shop.url.removeprefix("http://"))
    steps = part(page, "Steps")
    expect(steps).to_contain_text(f"Read a page{shop.url}")
    expect(steps).to_contain_text("1 step · 110 tokens")
    page.get_by_role("link", name="Skills").click()  # The run goes on while another page is open.
    expect(page.get_by_text("There are no skills yet")).to_be_visible()
    go.set()
    page.go_back()

    result = part(page, "Result")
    expect(column(result, 1)).to_have_text(list(GOODS))
    press(result, "Script")
    expect(result).to_contain_text("def collect(")
    press(result, "Watch this")
    press(page, "Add a condition")
    page.get_by_label("What").select_option(label="Written out")
    page.get_by_label("Condition", exact=True).fill("weight < 3")
    press(page, "Start watching")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("It has: name, price")
    page.get_by_label("Condition", exact=True).fill("price drops 10%")
    press(page, "Start watching")
    expect(health(page)).to_have_text("Healthy")
    expect(column(part(page, "Last good data"), 2)).to_have_text(["84.50", "19.25", "61.00", "12.75"])
    expect(part(page, "Settings")).to_contain_text("price drops 10%")
    assert len(model.requests) == 2


def test_stopping_ends_the_spending(model, serve, shop, visit):
    slow, asked, go = held(scrape(shop.url))
    model.turns = [scrape(shop.url), slow, format_output(shop.rows)]
    api = serve()
    page = visit(api.server.link)
    give_task(page, "Prices of the goods", shop.url)
    expect(part(page, "Steps")).to_contain_text("Read a page")
    assert asked.wait(60)
    press(page, "Stop")
    expect(page.get_by_text("Nothing more is spent")).to_be_visible()
    deadline = time.monotonic() + 60
    while api.server.service.runs and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    assert not api.server.service.runs
    go.set()
    assert (len(model.requests), ok(api.get("/v1/workflows"))["total"]) == (2, 0)


def test_a_failure_and_an_answer_in_prose_offer_nothing_to_watch(model, serve, shop, visit):
    model.turns = [Reply({"error": {"message": "No such model"}}, status=404)]
    page = visit(serve().server.link)
    give_task(page, "What does this shop sell?", shop.url)
    expect(page.get_by_role("alert")).to_contain_text("The agent gave no answer")
    model.turns = [scrape(shop.url), report("It sells gear for boats.", sources=[shop.url])]
    press(page, "Explore")
    expect(part(page, "Result")).to_contain_text("It sells gear for boats.")
    expect(page.get_by_role("button", name="Watch this")).to_have_count(0)


def test_with_no_key_clicking_leads_on_to_a_skill(api, shop, visit):
    page = visit(api.server.link)
    press(page, "Describe a task")
    expect(page.get_by_text("The agent needs a model")).to_be_visible()
    press(page, "Click on a page instead")
    teach(page, shop.url)
    press(page, "Save")
    result = part(page, "Result")
    expect(column(result, 1)).to_have_text(list(GOODS))
    press(result, "price")
    expect(column(result, 2)).to_have_text(["12.75", "19.25", "61.00", "84.50"])
    with page.expect_download() as saved:
        press(result, "CSV")
    assert saved.value.path().read_text().splitlines()[:2] == ["title,price", "Canvas bucket,12.75"]


def test_a_key_in_the_address_is_stored_only_once_it_is_called_public(model, serve, shop, visit):
    url, api = f"{shop.url}?key=Zk3vQ9xW2mB7tLp4RnY8", serve()
    model.turns = [scrape(url), format_output(shop.rows)]
    page = visit(api.server.link)
    give_task(page, "Prices of the goods", url)
    expect(page.get_by_text("looks like a key")).to_be_visible()
    assert (model.requests, ok(api.get("/v1/workflows"))["total"]) == ([], 0)
    press(page, "The key is public: store it")
    expect(column(part(page, "Result"), 1)).to_have_text(list(GOODS))

    page = visit(api.server.link)
    press(page, "Click on a page")
    teach(page, url)
    press(page, "The key is public: store it")
    press(page, "Save")
    expect(column(part(page, "Result"), 1)).to_have_text(list(GOODS))
    assert ok(api.get("/v1/workflows"))["total"] == 2


def test_a_model_that_is_set_later_is_noticed_and_its_tokens_are_counted(api, shop, visit, request):
    page = visit(api.server.link)
    press(page, "Describe a task")
    expect(page.get_by_text("The agent needs a model")).to_be_visible()
    page.get_by_role("link", name="Skills").click()
    expect(page.get_by_text("There are no skills yet")).to_be_visible()
    request.getfixturevalue("model").turns = [scrape(shop.url), format_output(shop.rows)]
    page.go_back()
    give_task(page, "Prices of the goods", shop.url)
    expect(part(page, "Result")).to_be_visible()
    page.get_by_role("link", name="Monitors").click()
    expect(page.locator(".figures")).to_contain_text("Tokens, 24 hours330none by monitors")
