"""Counts of one digit, which other places on the same pages equal by chance."""

from learning import Learned


def ticket(title, replies, release=None, people=None, form=""):
    release = f'<a class="release" href="/releases">{release}</a>' if release else ""
    people = f'<span class="crowd">{people} watching</span>' if people else ""
    return (
        f'<li class="ticket"><h2>{title}</h2>{release}{people}{form}'
        f"<p><span>Opened in week 31 · {replies} replies</span></p></li>"
    )


def tickets(*each):
    return f"<ul>{''.join(each)}</ul>"


def records(**replies):
    return [{"title": title, "replies": count} for title, count in replies.items()]


def test_places_that_each_equal_one_count_do_not_take_turns():
    form = '<input type="hidden" name="follow" value="1">'
    first = tickets(
        ticket("Leak", 2, "v2.0", form=form), ticket("Rust", 1, form=form), ticket("Dent", 1, form=form)
    )
    learned = Learned(first, records(Leak=2, Rust=1, Dent=1))
    later = tickets(
        ticket("Leak", 5, "v2.0", form=form), ticket("Rust", 0, form=form), ticket("Dent", 3, form=form)
    )
    assert learned.gives(later) == records(Leak=5, Rust=0, Dent=3)


def test_another_count_that_equals_the_examples_is_neither_read_nor_a_witness():
    first = tickets(ticket("Leak", 2, people=2), ticket("Rust", 1, people=1), ticket("Dent", 1, people=1))
    learned = Learned(first, records(Leak=2, Rust=1, Dent=1))
    later = tickets(ticket("Leak", 4, people=2), ticket("Rust", 2, people=1), ticket("Dent", 1, people=1))
    assert learned.gives(later) == records(Leak=4, Rust=2, Dent=1)


def test_a_count_that_most_records_lack_is_not_found_by_counting_links():
    def row(number, title, replies):
        link = f'<a href="/t/{number}"'
        count = f'<div>{link}><svg class="icon-replies"></svg>{replies}</a></div>' if replies else ""
        return f'<li class="ticket"><h2>{title}</h2><div>{link}>#{number}</a></div>{count}</li>'

    replies = {"Leak": 2, "Rust": 1, "Dent": 1} | dict.fromkeys(
        ["Squeak", "Crack", "Smell", "Stain", "Wobble"]
    )
    page = tickets(*(row(number, *each) for number, each in enumerate(replies.items(), 11)))
    assert Learned(page, records(Leak=2, Rust=1, Dent=1)).data == records(**replies)


def test_a_price_of_nought_is_not_read_from_the_basket():
    def shop(*prices):
        names = ["Rowan", "Hazel", "Larch", "Alder"]
        pairs = zip(names, prices, strict=True)
        cards = "".join(
            f'<li class="tree"><h3>{name}</h3><p class="cost">{price}</p></li>' for name, price in pairs
        )
        return f"<p><b>Order sum:</b> £0.00</p><ul>{cards}</ul>"

    rows = [
        {"name": "Rowan", "price": 12.5},
        {"name": "Hazel", "price": 0},
        {"name": "Larch", "price": 31.25},
    ]
    learned = Learned(shop("£12.50", "Free", "£31.25", "£18.00"), rows)
    later = learned.gives(shop("Free", "£4.00", "Sold out", "£18.00"))
    assert [row["price"] for row in later] == [0, 4, None, 18]
    rows[1]["price"] = None
    assert Learned(shop("£12.50", "Free", "£31.25", "£18.00"), rows).data[:3] == rows
