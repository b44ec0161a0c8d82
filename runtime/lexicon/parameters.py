"""What requests and APIs call their parameters and keys. Each is a part of a name, unless it is said to be all."""

from .table import Phrases, Words

_MORE = "more|next"

# All of a name.
PAGE_NUMBER = Phrases(
    en=r"(?!.*(?:per|last|first|total|max|next|prev\w*)[\W_]?page)(?:.*[\W_])?"
    r"(?:p|pg|pn|paged?|(?:current|cur)?_?page_?(?:no|num|number|index|nr)?)\]?",
    de=r"(?:.*[\W_])?seite\]?",
    es=r"(?:.*[\W_])?pagina\]?",
)
CURRENT_PAGE = Phrases(en=r"cur(?:rent)?_?page")
OFFSET = Phrases(en=r"(?:.*[\W_])?(?:offset|skip|start(?:_?(?:at|index|row))?|from)\]?")
LIMIT = Phrases(en=r"limit|per_?page|page_?size|size|count|take|rows")
CURSOR = Phrases(en=r"cursor|after|before|max_id|last_?id")
NEXT_ADDRESS = Phrases(en=r"next(?:_?(?:page_?)?(?:url|link|href))?")
# A key that says whether a list goes on, if its value is true or false.
HAS_MORE = Phrases(en=rf"(?:has|is)?_?(?:{_MORE})(?:_?\w+)?")
# Those of them that say so whatever their value: not "more_info" or "next_release".
SURELY_HAS_MORE = Phrases(en=rf"(?:has_?)?(?:{_MORE})(?:_?page)?(?:_?(?:cursor|token|url|link|results))?")
# A key that says that a list ends, if its value is null, false or empty.
MAY_HAVE_MORE = Phrases(en=rf"\w*(?:{_MORE}|cursor|after)\w*")
# What an agent may add to an address without having read it anywhere. Each word here can be sent to any site.
PLAIN_PAGING_NAMES = Words(en="page, p, offset, start, limit")

# Parts of a name.
OFFSET_IN_AN_ADDRESS = Words(en="offset, start, skip")
ABOUT_PAGING = Phrases(en=rf"pag|{OFFSET_IN_AN_ADDRESS.pattern}|limit|size|rows|cursor|{_MORE}|after")
FORWARD = Phrases(en=r"next|cursor|after|continu|scroll_?id|page_?token")
FORWARD_PREFIX = Phrases(en=r"next|end")
BACKWARD = Phrases(en=r"prev|before|start")
PAGED = Phrases(en=rf"total|count|{_MORE}|page")
NEXT_LINK = Phrases(en=r"next|older", de=r"weiter", fr=r"suivant")
OTHER_VIEW = Phrases(en=r"(?:sort|order|filter|lang|cat)\w*|tab|tag|view|type|stat(?:e|us)|id")
TOKEN = Phrases(en=r"token|sig|sess|nonce|csrf|auth|ticket|\bsid\b")
SIGNATURE = Phrases(en=r"signature|\bsig|nonce|csrf\w*|xsrf\w*|session\w*")

# Names to try where a request has none, the likeliest first.
COUNTERS_TO_TRY = ("page", "offset", "skip")
CURSORS_TO_TRY = ("cursor", "after")
LAST_IDS_TO_TRY = ("starting_after", "after", "after_id", "since_id")

# Before a page's number in a path or a query.
PAGE_IN_AN_ADDRESS = Words(en="page, paged, pg", de="seite", it="pagina")
# The whole name of a parameter that says where in a list a page is.
PLACE_IN_A_LIST = Phrases(
    en=r"(?!.*(?:per[_-]?page|page\W?_?(?:size|len|limit))).*(?:pag(?:e|ed|ina|ing)|offset|cursor).*|"
    r"[\W_]*(?:p|pg|pn|start\w*|from|skip|after|next\w*|continue|before|max_id)",
    de=r".*seite.*",
)

# Whole names in a link, which say how a visitor came to it.
TRACKING = Phrases(
    en=r"utm_.*|\w*clid"
    r"|(?:\w+[_-])?(?:click|visit|visitor|tracking|referr(?:er|al)|aff|affiliate)[_-]?id"
)
# Those that say who is asking or where from, whatever their value.
VISITOR = Phrases(en=r".*sess(?:ion)?[_-]?(?:id|key)?|sid|ref(?:[_-]id)?")
# Those under which a random value belongs to the visit, and not to what the link leads to.
VISIT_TOKEN = Phrases(
    en=r".*(?:sess(?:ion)?[_-]?(?:id|key)?|token|signature|nonce|csrf|xsrf|hmac|request[_-]?id)"
    r"|(?:.*[_-])?(?:sid|sig|auth)|oscsid|zenid|cfid|s"
)
# What changes with a link's signature.
SIGNED_WITH = Phrases(
    en=r"exp|expires?|expiry|e|se|st|t|ts|timestamp|policy|x-(?:amz|goog)-(?:date|credential)"
)
# A time or a random number under these keeps a link out of caches.
CACHE_BUSTER = Words(en="_, t, ts, timestamp, cb, nocache, rand, rnd")
# Under these names, or after them in a path, a random value says which thing or which version of it.
VERSION = Phrases(
    en=r"(?:.*[_-])?(?:v|ver|versions?|rev|revisions?|commits?|sha\d*|md5|hash|checksum|digest|builds?|releases?"
    r"|blob|tree|raw|id|uuid)"
)
