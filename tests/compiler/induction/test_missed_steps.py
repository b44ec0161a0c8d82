"""A record in which a step finds nothing is given, or the run is flagged."""

import pytest
from learning import Learned

LISTS = {
    "items": ("<ul>{}</ul>", "<li>{}</li>"),
    "paragraphs": ("<div>{}</div>", "<p>{}</p>"),
    "rows": ("<table>{}</table>", '<tr class="r"><td>{}</td></tr>'),
    "blocks": ("<section>{}</section>", "<div><span>{}</span></div>"),
}
KNOWN = ["Ann (14 guests)", "Bob (27 guests)", "Cyd (33 guests)", "Eve (41 guests)"]


@pytest.mark.parametrize("markup", LISTS)
@pytest.mark.parametrize("examples", [[{"who": "Ann"}, {"who": "Bob"}], [{"n": 14}, {"n": 27}]])
def test_a_record_without_the_marker_does_not_vanish(markup, examples):
    def page(texts):
        return LISTS[markup][0].format("".join(map(LISTS[markup][1].format, texts)))

    learned = Learned(page(KNOWN), examples)
    for odd in ("Dee, 1 person", "Dee"):
        outcome = learned.on(page([*KNOWN[:2], odd, *KNOWN[2:]]))
        assert outcome.status != "ok" or len(outcome.data) == len(KNOWN) + 1, odd
