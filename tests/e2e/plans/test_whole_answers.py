"""An agent's answer stands for all of a list, whatever its shape."""

from bookshop import book, page
from exploring import explore
from loopback import Reply
from scripted_model import extract, format_output, scrape


def test_a_first_page_is_not_passed_off_as_the_whole_list(shop, site, script):
    site["/shelf/poetry?page=2"] = Reply("Gone", status=404)
    url = shop.shelf("Poetry")
    model = script(scrape(url), extract(url, [book("Salt Hours"), book("Low Tide")], is_answer=True))
    assert explore("Tous les poèmes", urls=[url]).skill is None
    assert "page=2" in model.heard[1]


def test_each_column_is_a_record_and_so_is_a_new_one(site, script, explored):
    def serve(vans):
        rows = {"Model": "<th>{}</th>", "Seats": "<td>{}</td>", "Per day": "<td>${}</td>"}
        lines = (
            f"<tr><th>{label}</th>{''.join(cell.format(van[place]) for van in vans)}</tr>"
            for place, (label, cell) in enumerate(rows.items())
        )
        site["/"] = page("Vans", f"<table>{''.join(lines)}</table>")
        return [dict(zip(("model", "seats", "price"), van, strict=True)) for van in vans]

    script(scrape(site.url()), format_output(serve([("Wren", 2, 45), ("Heron", 5, 70), ("Stork", 9, 110)])))
    run = explored(explore("Alle Transporter", urls=[site.url()]))
    later = serve([("Wren", 2, 49), ("Finch", 3, 55), ("Heron", 5, 70), ("Stork", 9, 115)])
    assert run().data == later
