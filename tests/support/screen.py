"""Finding things on the app's pages as a person does: by their roles and words."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def press(within, words):
    within.get_by_role("button", name=words, exact=True).click()


def part(page, title):
    return page.get_by_role("region", name=title, exact=True)


def column(within, place):
    return within.locator(f"tbody td:nth-child({place})")


def health(page):
    return page.locator(".title .pill")


def teach(page, url):
    page.get_by_label("Page", exact=True).fill(url)
    press(page, "Open the page")


def snapshot(page):
    expect(page.locator(".picker:not([aria-busy])")).to_be_visible()
    return page.frame_locator(".picker iframe")


def aim_at(page, words):
    """Scrolls the snapshot to the first element with just these words, and gives where it then is on the screen."""
    target = snapshot(page).get_by_text(words, exact=True).filter(visible=True).first
    target.wait_for()
    page.locator(".picker").scroll_into_view_if_needed()
    return target.evaluate(_AIM)


def click_on(page, words, *, tap=False):
    (page.touchscreen.tap if tap else page.mouse.click)(*aim_at(page, words))


_AIM = """target => {
  const [layer, scale] = [frameElement.nextSibling, Number(frameElement.style.scale)];
  const range = document.createRange();
  range.selectNodeContents(target);
  const middle = (box) => [(box.left + Math.min(box.width / 2, 40)) * scale, (box.top + box.height / 2) * scale];
  const inView = () => middle([...range.getClientRects()].find((box) => box.width));
  layer.scrollBy(inView()[0] - layer.clientWidth / 2, inView()[1] - layer.clientHeight / 2);
  layer.dispatchEvent(new Event("scroll"));
  const { left, top } = layer.getBoundingClientRect();
  return [left + inView()[0], top + inView()[1]];
}"""


def cells(page, field):
    """A column of the table that is being taught."""
    table = part(page, "Table")
    table.get_by_title(f"Rename {field}", exact=True).wait_for()
    return column(table, table.locator("thead th bdi").all_inner_texts().index(field) + 1)


def verified(page, words="Verified"):
    expect(part(page, "Saving").get_by_role("status")).to_contain_text(words)


def give_task(page, task, url):
    page.get_by_label("Task", exact=True).fill(task)
    page.get_by_label("Start at").fill(url)
    press(page, "Explore")
