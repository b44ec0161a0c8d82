"""A page as a run hands it to a script: the document, and its place in the run."""

from collections.abc import Callable, Collection, Mapping

from ..checks import Baseline, Position
from ..document import Document
from ..fetch import Request, Response
from .listing import Listing


class Page(Document):
    """The pages of a list share one `listing`. All pages of a run share its `drift` and the skill's `baselines`."""

    def __init__(
        self, response: Response, request: Request | None = None, listing: Listing | None = None,
        drift: dict[str, None] | None = None, baselines: Mapping[str, Baseline] | None = None,
    ) -> None:  # fmt: skip
        super().__init__(response, request)
        self.listing = listing or Listing(response.url)
        self.drift = {} if drift is None else drift
        self.baselines = baselines or {}
        self.position: Position = "first"
        # Whether the skill's schema lets a field be null, by its name and those of its record.
        self.allows_null: Callable[[str, Collection[str]], bool] = lambda _name, _record: True
