"""Seeded titles, texts, names and dates."""

from datetime import datetime, timedelta
from random import Random

PEOPLE = ("Ann Lee", "Bo Li", "Carla Núñez", "Dev Patel")

_ADJECTIVES = (
    "amber brisk copper dusty early folding granite hollow inner jade knotted linen marble narrow oaken plain "
    "quiet rustic silver timber upper velvet woven yellow"
).split()
_NOUNS = (
    "anchor basket candle drawer easel ferry garden harbour island jetty kettle lantern meadow needle orchard "
    "pillow quarry river saddle tower valley window"
).split()
_VERBS = "faces follows holds joins needs replaces shelters suits".split()
_ODD_TITLES = (
    '{title} & sons\' "best"',
    "{title} <b> 5 > 3",
    "{title}: 50% off, was $20",
    "{title} (2019–2024)",
    "{number} {title}",
    "Ünïcödé café {title}",
    "東京の{title}",
    "{title} 🎉",
    "{title}, or not?",
    "Next {title}",
    "Sold out: {title}",
    "{title} | part 2/3",
)


class Content:
    def __init__(self, pick: Random) -> None:
        self._pick = pick
        self._titles: set[str] = set()
        self._time = datetime(2021, 1, 1) + timedelta(days=pick.randrange(365))

    def title(self) -> str:
        """A title of two or three words that has not been given before."""
        while True:
            words = [*self._pick.sample(_ADJECTIVES, self._pick.randint(1, 2)), self._pick.choice(_NOUNS)]
            title = " ".join(words).capitalize()
            if title not in self._titles:
                self._titles.add(title)
                return title

    def long_title(self) -> str:
        return f"{self.title()} that {self._clause()}, and {self._clause()} or {self._clause()}"

    def odd_title(self) -> str:
        return self._pick.choice(_ODD_TITLES).format(title=self.title(), number=self._pick.randint(2, 2030))

    def sentence(self) -> str:
        return f"The {self._pick.choice(_NOUNS)} {self._clause()} and {self._clause()}."

    def longer_html(self) -> str:
        """Two paragraphs with a list between them."""
        items = "".join(f"<li>{self.sentence()}</li>\n" for _ in range(2))
        return f"<p>{self.sentence()}</p>\n<ul>\n{items}</ul>\n<p>{self.sentence()}</p>"

    def later(self) -> datetime:
        """A time after all that were given before."""
        self._time += timedelta(minutes=self._pick.randrange(60, 6000))
        return self._time

    def _clause(self) -> str:
        return f"{self._pick.choice(_VERBS)} the {self._pick.choice(_ADJECTIVES)} {self._pick.choice(_NOUNS)}"
