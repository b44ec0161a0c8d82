"""The words around the fields that a task lists, as in "get the name and price of each kettle"."""

from .table import Words

ARTICLES = Words(
    en="the, its, their, a, an",
    de="der, die, das, den",
    fr="le, la, les, de",
    es="el, los, las",
    it="il",
    nl="het",
)
# These end a field's name.
BOUNDARY_WORDS = Words(
    en="of, for, from, on, in, at, to, by, with, per, as, if, that, which, where, when, whether, each, every, all, "
    "is, are, has, have, it, them, me, only, also, then, but, not, or, please, first, last, get, give, list, find, "
    "collect, extract, return, tell, show, sort, sorted, read, report, keep, filter, check, open, go, visit, "
    "search, scrape, monitor, track, watch, fetch, save, compare, count, include, leave, skip, ignore, exclude, "
    "use, do, log, sign, click, scroll, follow, make, put, write, output, print, take, pick, say, without",
    de="von, für, aus, vom",
    fr="du, des, pour",
    es="del",
    it="di",
    nl="van, voor",
)
# What follows one of these is not asked for.
NO_FIELDS_AFTER = Words(en="by, not, without, skip, ignore, exclude, leave")
