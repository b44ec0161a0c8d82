"""A lone record's label stands a second time, in a history of its changes."""

from learning import Learned


def parcel(carrier, history=""):
    facts = f"<tr><th>Carrier:</th><td>{carrier}</td></tr><tr><th>Weight:</th><td>12 kg</td></tr>"
    return f"<h1>Parcel for Leeds</h1><table class=facts>{facts}</table><div class=log>{history}</div>"


def test_a_value_that_was_cleared_is_not_taken_from_the_history():
    learned = Learned(parcel("Northern Freight"), {"name": "Parcel for Leeds", "carrier": "Northern Freight"})
    assert learned.gives(parcel("Coast Haulage"))["carrier"] == "Coast Haulage"
    history = "<table><tr><th>Carrier:</th><td><span>Northern Freight</span></td></tr></table>"
    outcome = learned.on(parcel("", history))
    assert (outcome.status, outcome.data) == ("stale", None)
    assert "is blank where it stood" in outcome.problems[0]
