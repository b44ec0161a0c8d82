"""Kinds of element that every layer looks for: headings, controls, scripts and pictures."""

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ANY_HEADING = ", ".join(HEADINGS)
SUBHEADING = ", ".join(HEADINGS[1:])
CLICKABLE = "a, button, input[type=submit], input[type=button], [role=button]"
RUNNING_SCRIPT = "script:not([type]), script[type*=javascript], script[type=module]"
# Where a picture's address may be. `src` is last, as it may be a placeholder for the others.
PICTURE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
