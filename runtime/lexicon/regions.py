"""The words that say what a part of a page is."""

from .table import Phrases, Words

ADVERT_LABELS = Words(
    en="ad, advertisement, sponsored",
    de="anzeige, gesponsert",
    fr="sponsorisé",
    es="patrocinado",
    it="sponsorizzato",
    nl="gesponsord",
)
# A whole heading over things that the page is not about.
SUGGESTION_HEADINGS = Phrases(
    en=r".{0,20}\b(?:m(?:ay|ight) (?:also )?(?:like|enjoy)|also (?:bought|viewed|like)|recently viewed)\b.*|"
    r"(?:related|similar|recommended|more like)\b.*|(?:try|how about) (?:one of )?these(?: instead)?\W*|"
    r"alternatives",
    de=r".*auch (?:gefallen|interessieren).*|ähnliche .*|alternativen",
    fr=r".*aimerez aussi.*",
    es=r"también te puede.*",
    it=r"ti potrebbe.*",
)
# The words of a pager, beside its numbers.
PAGER_WORDS = Words(en="page, pages, of, first, prev, previous, next, last")
# All that a button says that closes a notice.
CLOSE_A_NOTICE = Phrases(
    en=r"(?:accept|allow|reject|decline)\b.*|(?:i )?agree.*|got it\W*|no,? thanks|dismiss"
)
# All that a page says until its scripts have run.
WAITING_FOR_SCRIPTS = Phrases(en=r"\W*loading\W*|.{0,100}\b(?:enable|requires?|needs?) javascript\b.{0,100}")
# Before the number of a footnote, as in "[note 2]".
NOTE_WORDS = Words(en="note, n, nb, fn", de="anm", es="nota", ru="прим", ja="注", ko="주")
