"""The features by which candidates are ranked, and the one table of their weights. A lower cost wins."""

from collections import defaultdict

TIE = 0.05
FAINT = 0.2
SLIGHT = 0.5
FAIR = 1.0
STRONG = 2.0
HEAVY = 4.0
DECISIVE = 8.0


class Features:
    """Named features, each with an amount: a count, a share or a likeness. `cost` is their weighted sum."""

    __slots__ = ("cost", "terms")

    def __init__(self, terms: "tuple[tuple[Feature, float], ...]", cost: float) -> None:
        self.terms, self.cost = terms, cost

    def __add__(self, other: "Features") -> "Features":
        return Features(self.terms + other.terms, self.cost + other.cost) if other.terms else self

    def __mul__(self, times: float) -> "Features":
        if not times:
            return NONE
        return Features(tuple((each, amount * times) for each, amount in self.terms), self.cost * times)

    def __lt__(self, other: "Features") -> bool:
        return self.cost < other.cost

    def __contains__(self, feature: "Feature") -> bool:
        return any(each is feature for each, _ in self.terms)

    def __repr__(self) -> str:
        return f"Features({self.by_name()})"

    def when(self, condition: object) -> "Features":
        """These features if the condition holds, else none."""
        return self if condition else NONE

    def amount(self, feature: "Feature") -> float:
        return sum(amount for each, amount in self.terms if each is feature)

    def without(self, *features: "Feature") -> "Features":
        kept = tuple((each, amount) for each, amount in self.terms if each not in features)
        return Features(kept, sum(each.cost * amount for each, amount in kept))

    def by_name(self) -> dict[str, float]:
        """What each feature adds to the cost."""
        costs: dict[str, float] = defaultdict(float)
        for feature, amount in self.terms:
            costs[feature.name] += feature.cost * amount
        return {name: round(cost, 2) for name, cost in costs.items()}


class Feature(Features):
    """One feature, in the amount of 1. It takes its name from the table."""

    __slots__ = ("name",)

    def __init__(self, weight: float) -> None:
        super().__init__(((self, 1.0),), weight)

    def __set_name__(self, table: type, name: str) -> None:
        self.name = name


NONE = Features((), 0.0)


class F:
    """The table. A negative weight speaks for a candidate."""

    # What a locator goes by, from what lasts longest. Only this prior has figures of its own.
    declared = Feature(0.25)  # JSON-LD, microdata, a key of an API, a tag of a feed
    column_header = Feature(0.5)
    label = Feature(1.0)
    main_heading = Feature(1.0)  # a page has one h1, and it names the page's subject
    id = Feature(1.25)  # or an attribute that the site's own tests depend on
    readable_class = Feature(1.5)
    partial_name = Feature(2.0)  # the readable part of a generated class or id; a record's heading
    meta = Feature(2.0)  # rewritten for search engines
    script_data = Feature(2.5)  # shaped for the site's own code, and changed with it
    telling_tag = Feature(2.5)  # what few elements have: a tag such as <time>, an icon, a kind of link
    section_heading = Feature(3.0)
    hashed_class = Feature(3.5)  # lasts until the next build, but means one thing until then
    plain_tag = Feature(4.0)  # or a class that only says how it looks
    like_name = Feature(-1.5)  # by the share of the field name's words that the page's name for it has
    related_name = Feature(-FAINT)  # only a stem in common, as "assignee" and "Assigned to" have
    position = Feature(3.0)  # on top of what it counts from: wrong without a word when something is inserted

    # How it is built.
    longer = Feature(TIE)  # each key, level or step
    ready = Feature(-TIE)  # also reads a form of the value that the examples do not show
    extra_part = Feature(FAINT)  # one more thing that has to stay as it is
    weaker_part = Feature(FAINT)  # by the cost of the weaker of two parts
    distance = Feature(SLIGHT)  # each level between the element and the ancestor that names it
    counted = Feature(SLIGHT)  # each level at which siblings are counted
    lone_link = Feature(SLIGHT)  # a card that has one link today gets a second
    incidental = Feature(FAIR)  # holds by chance, as that a page has only one <p>
    alternative = Feature(FAIR)  # each locator after the first, of several that take turns
    page_words = Feature(STRONG)  # goes by words or an id that may be this page's own data
    past_a_caption = Feature(STRONG)  # counts to a figure that its own words would find
    unmarked_label = Feature(HEAVY)  # has no colon and no tag of a label, so it may be another value
    shared_label = Feature(-STRONG)  # but it stands before different values on several pages

    # What the page calls the place.
    other_name = Feature(STRONG)  # a list price, a maximum, or another field that is equal today
    shared_place = Feature(HEAVY)  # the only place of two fields that are equal today
    one_state = Feature(STRONG)  # "sale" or "regular" is gone when a sale ends or begins
    unnamed = Feature(STRONG)  # nothing like the field's name, where any page may have the value
    opposite = Feature(DECISIVE)  # "Sold out" read as true is a badge that a style sheet hides

    # Where it stands.
    attribute = Feature(FAIR)
    other_subject = Feature(FAIR)  # a property of something that the page only mentions
    about_the_site = Feature(STRONG)  # the same on every page
    copy = Feature(STRONG)  # made for sharing, statistics or scripts, and often shortened
    styling = Feature(STRONG)  # a <b> or a <font> may come to wrap only a part of the value
    hidden = Feature(STRONG)
    furniture = Feature(STRONG)
    menu = Feature(STRONG)  # one of a list of links, which may name every topic
    one_entry = Feature(STRONG)  # a row of a table that gains rows, as a history does
    outside_record = Feature(STRONG)

    # What is done to the text.
    leftover = Feature(FAINT)  # each word that is cut away: the more, the likelier a coincidence
    stray_word = Feature(SLIGHT)  # each word that the reader of a number or a date passes over
    safe_step = Feature(SLIGHT)  # needs no marker of the site's own, as taking the figures of a price
    cut = Feature(FAIR)
    respelled = Feature(FAIR)  # the amount is there, but not as the example spells it
    pattern = Feature(STRONG)
    first_match = Feature(STRONG)

    # How it does on records that nobody labelled.
    any_trouble = Feature(SLIGHT)  # one bad record in a long list still counts
    any_doubt = Feature(STRONG)  # and one in doubt would fail the first run
    missing_optional = Feature(STRONG)  # by the share of the records, like the rest
    constant = Feature(FAIR)  # the same on every sibling page, so likely the site's
    odd_shape = Feature(HEAVY)
    missing = Feature(DECISIVE)
    doubtful = Feature(DECISIVE)

    # Which things are a list's records.
    condition = Feature(SLIGHT)  # each one that tells records from other things
    no_context = Feature(FAIR)  # also finds the same card in a sidebar
    no_wrapper = Feature(STRONG)  # siblings or lines are taken as one record
    misses_a_record = Feature(FAIR)  # another locator finds more
    shorter_list = Feature(
        STRONG
    )  # by the share that it misses, against one with other scopes for the examples
    missed_records = Feature(DECISIVE)  # the same, against one with the same scopes
    value_outside = Feature(HEAVY)  # by the share of the examples' values that lie outside their record
    stray = Feature(HEAVY)  # also finds what is no record, or a record of another list
    beside_the_content = Feature(HEAVY)  # a sidebar or a footer repeats only the first few of a list
    partial_list = Feature(2 * DECISIVE)  # JSON-LD often has only the first few records
    record_parts = Feature(DECISIVE)  # finds the fields or the halves of records
    group = Feature(DECISIVE)  # finds groups of records, of which its fields pick the first
    just_the_examples = Feature(-DECISIVE)  # many examples are exactly what it finds
    unread_field = Feature(2 * DECISIVE)  # by the share of the fields
    known_records = Feature(-STRONG)  # each one from before that it has, up to a few
    unlike_old_list = Feature(FAIR)  # by how far its records differ in size and number from those before

    # What a field's old pages say, when it is relearned.
    remembered = Feature(-HEAVY)  # by the share of the known records that have their last good value
    known_name = Feature(-HEAVY)  # by likeness to one of its names, and by the locator's reliability
    old_locator = Feature(-HEAVY)  # gave the value on the old pages; by its reliability
    script_locator = Feature(-HEAVY)  # and stands in the script
    declared_subject = Feature(-STRONG)  # the name is a property of what the page says that it is about
    main_text = Feature(-HEAVY)  # the page's running text, as the old value was
    like_shape = Feature(-FAIR)  # by likeness to the old values
    not_shown = Feature(FAIR)  # only in markup, where the old value was shown
    several_lines = Feature(SLIGHT)  # where the old value had one
    part_of_a_text = Feature(FAINT)
