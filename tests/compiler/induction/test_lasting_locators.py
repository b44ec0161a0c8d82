"""A locator goes by the page's template, and not by what the learned records happened to say."""

import pytest
from learning import Learned

TITLES = ["Mooring fees", "Night crossing", "Lost oar", "Fog signal", "Winter timetable"]


def listing(item, **columns):
    rows = (
        {"title": title} | {name: values[n] for name, values in columns.items()}
        for n, title in enumerate(TITLES)
    )
    return "<h1>Notices</h1><ul class=notices>" + "".join(
        f"<li class=notice>{item}</li>".format(**row) for row in rows
    )


def column(data, name):
    return [row[name] for row in data]


HALLS = ["Net loft", "Boat shed", "Old chapel", "Sail room", "Harbour office"]


@pytest.mark.parametrize(
    ("lang", "today", "later"),
    [
        ("en", "Wednesday", "Friday"),
        ("en", "March", "April"),
        ("en", "Sat", "Sun"),
        ("de", "Mittwoch", "Freitag"),
    ],
)
@pytest.mark.parametrize("line", ["<p>{day} {hall}</p>", "<p><b>{day}</b> <span>{hall}</span></p>"])
def test_a_days_name_is_no_marker(line, lang, today, later):
    def notices(day):
        return f'<html lang="{lang}"><body>' + listing("<h3>{title}</h3>" + line, day=[day] * 5, hall=HALLS)

    learned = Learned(notices(today), [{"title": TITLES[0], "hall": HALLS[0]}])
    assert column(learned.gives(notices(later)), "hall") == HALLS


@pytest.mark.parametrize(
    "line",
    [
        '<p><a href="/u/{user}">{user}</a>: {hall}</p>',
        '<p><a href="/u/{user}">{user}</a> {hall}</p>',
        '<p class="by by-{user}"><a href="/u/{user}">{user}</a> <span>{hall}</span></p>',
    ],
)
def test_a_users_name_is_no_marker(line):
    item = "<h3>{title}</h3>" + line
    learned = Learned(listing(item, user=["morag"] * 5, hall=HALLS), [{"title": TITLES[0], "hall": HALLS[0]}])
    assert (
        column(learned.gives(listing(item, user=["ivo", "morag", "pia", "ivo", "ali"], hall=HALLS)), "hall")
        == HALLS
    )


@pytest.mark.parametrize(("today", "later"), [("Open", "Closed"), ("No milestone", "Spring")])
def test_a_state_is_no_label(today, later):
    def ticket(state, user):
        return f'<h1>Lost oar</h1><div><div class="label">{state}</div><div><a href="/u/{user}">{user}</a></div></div>'

    assert Learned(ticket(today, "morag"), {"author": "morag"}).gives(ticket(later, "ivo")) == {
        "author": "ivo"
    }


@pytest.mark.parametrize(
    ("today", "later"),
    [
        ('<p class="vorraetig auf-lager hinweis">Sofort lieferbar</p>', '<p class="hinweis">Ausverkauft</p>'),
        ('<p class="op-voorraad regel">Op voorraad</p>', '<p class="uitverkocht regel">Uitverkocht</p>'),
        ('<p class="stock-ok stock">In stock</p>', '<p class="stock-gone stock">Sold out</p>'),
    ],
)
def test_a_class_that_tells_the_state_is_no_selector(today, later):
    assert Learned(today, {"in_stock": True}).gives(later) == {"in_stock": False}


def test_a_class_that_numbers_the_post_is_no_selector():
    def post(number, text):
        return f'<div class="story-{number} story"><p>{text}</p></div><div><p>Subscribe</p></div>'

    assert Learned(post(12, "A calm day."), {"story": "A calm day."}).gives(post(13, "Fog.")) == {
        "story": "Fog."
    }


@pytest.mark.parametrize("badge", ['<span class="pin">Pinned</span>', "<span>Pinned</span>", "<b>Hot</b>"])
@pytest.mark.parametrize(
    "line",
    ["<span>{hall}</span>", "<span>{hall}</span> <span>Free entry</span>", '<span class="m">{hall}</span>'],
)
def test_a_badge_does_not_take_a_values_place(line, badge):
    item = "<h3>{title}</h3><div>{badge}" + line + "</div>"
    learned = Learned(listing(item, badge=[""] * 5, hall=HALLS), [{"title": TITLES[0], "hall": HALLS[0]}])
    outcome = learned.on(listing(item, badge=[badge + " ", "", "", "", ""], hall=HALLS))
    is_alike = badge.startswith("<span>") and line.startswith("<span>")
    assert column(outcome.data, "hall") == (HALLS[1:] if is_alike else HALLS)


@pytest.mark.parametrize(
    ("today", "later"),
    [
        ("/desk/note/{id}", "/desk2/note/{id}"),
        ("/n/{id}/read/", "/v2/n/{id}/read/"),
        ("/n/{id}-notice", "/n/{id}-notice-for-2027"),
        ("/notice-{id}.html", "/2027/notice-b52-{id}.html"),
        ("/show?id={id}", "/show2?page=3&amp;id={id}"),
    ],
)
def test_a_number_is_read_from_its_own_part_of_an_address(today, later):
    ids = [311, 312, 318, 320, 327]
    first, second = (listing(f'<a href="{address}">{{title}}</a>', id=ids) for address in (today, later))
    assert column(Learned(first, [{"title": TITLES[0], "id": 311}]).gives(second), "id") == ids


@pytest.mark.parametrize("tile", ["<b>{figure}</b><i>{caption}</i>", "<b>{figure}</b> {caption}"])
def test_a_figure_is_told_by_the_caption_after_it(tile):
    def board(*pairs):
        return "<ul>" + "".join(
            f"<li>{tile}</li>".format(figure=figure, caption=words) for figure, words in pairs
        )

    learned = Learned(board((412, "Boats moored"), (130, "Boats at sea")), {"moored": 412, "at_sea": 130})
    later = board((17, "Boats for sale"), (141, "Boats at sea"), (398, "Boats moored"))
    assert learned.gives(later) == {"moored": 398, "at_sea": 141}


def test_a_row_is_told_by_the_code_that_the_fields_name_repeats():
    def table(*rows):
        return "<table><tr><th>Grade<th>EUR<th>USD" + "".join(
            f"<tr><td>{a}<td>{b}<td>{c}" for a, b, c in rows
        )

    learned = Learned(table(("MGO1", 710, 765), ("MGO2", 688, 741)), {"mgo1_eur": 710})
    assert learned.gives(table(("LNG3", 540, 582), ("MGO1", 715, 770))) == {"mgo1_eur": 715}


@pytest.mark.parametrize("first", [0, 1])
def test_a_price_is_told_by_its_caption_although_the_fields_name_is_not_in_it(first):
    offers = ["<div><b>€61.50</b><i>for members</i></div>", "<div><b>€74.50</b><i>single ticket</i></div>"]
    one, other = offers[first], offers[1 - first]
    learned = Learned(f"<div class=offers>{one}{other}</div>", {"fare": 74.5})
    assert learned.gives(f"<div class=offers>{other}{one}</div>") == {"fare": 74.5}
