"""What changed between two runs' data, record by record."""

from ...runtime.readers.ages import is_age
from .aged_dates import ignoring_wobble
from .amounts import amount, bare_amount, decimal_mark_in
from .diff import flattened, label_of, paired, parts_of
from .feeds import ignoring_dropped
from .keys import Hints, Keys, title_of
from .noise import ignoring_random_parts, minding, noise_between, noise_in, renewed_fields
from .notes import MOST_NOTED, Notes, Null, Withheld
from .nulls import with_words
from .pairs import Change, Flat, Noise, Pair, changes, key_of, reshaped
from .partial_runs import Held, held_among, put_back, with_unreached_parts
from .passages import PassageChange
from .sharing import parsed_beside

__all__ = [
    "MOST_NOTED",
    "Change",
    "Flat",
    "Held",
    "Hints",
    "Keys",
    "Noise",
    "Notes",
    "Null",
    "Pair",
    "PassageChange",
    "Withheld",
    "amount",
    "bare_amount",
    "changes",
    "decimal_mark_in",
    "flattened", "held_among",
    "ignoring_dropped",
    "ignoring_random_parts",
    "ignoring_wobble",
    "is_age",
    "key_of",
    "label_of",
    "minding",
    "noise_between",
    "noise_in",
    "paired",
    "parsed_beside",
    "parts_of",
    "put_back",
    "renewed_fields",
    "reshaped",
    "title_of",
    "with_unreached_parts",
    "with_words",
]  # fmt: skip
