"""The units of a length of time, as people and APIs write them in an option or a message."""

SECOND, MINUTE, HOUR, DAY = 1, 60, 3_600, 86_400
WEEK, MONTH, YEAR = 7 * DAY, 30 * DAY, 365 * DAY

_SPELLINGS = {
    SECOND: "s sec secs second seconds", MINUTE: "m min mins minute minutes", HOUR: "h hr hrs hour hours",
    DAY: "d day days", WEEK: "w week weeks", YEAR: "y year years",
}  # fmt: skip


def units(longest: int = YEAR) -> dict[str, int]:
    """The seconds in each spelling of the units up to this one."""
    return {word: size for size, words in _SPELLINGS.items() if size <= longest for word in words.split()}
