"""The stated limits. Hitting one that the user did not ask for is never exit 0."""

BODY_BYTES = 50_000_000  # after decompression
CELLS = 3_000_000  # of a CSV file or a workbook
SHEET_ROWS = 1_048_576  # Excel's own, as is the next
CELL_CHARACTERS = 32_767
REDIRECTS = 10
PAGES = 1_000  # of a list, or of a PDF
CONNECT_SECONDS = 10
REQUEST_SECONDS = 30
RUN_SECONDS = 3_600
RETRIES = 2
RETRY_AFTER_SECONDS = 30  # a site that asks for a longer wait is left for the next run
CRAWL_DELAY_SECONDS = 120  # a site that asks for more gets one request a run
ROBOTS_SECONDS = 3_600  # how long a robots.txt is remembered
REQUESTS_A_HOST = 4
CONCURRENCY = 16
BROWSER_SECONDS = 60  # to load a page and act on it
SCROLL_SECONDS = 600  # the same in a run, when a list is scrolled or clicked to its end
TABS = 4  # at work at once
FIRECRAWL_SECONDS = 60
FIRECRAWL_WAIT_SECONDS = 180  # for its rate limit, while it serves no call at all
PAID_BYTES = 200_000_000  # of its pages are kept, so as not to buy them again
CREDITS = 500  # at Firecrawl, for one run or one `learn`
LOGIN_PAUSE_SECONDS = 900  # after a refused login. It doubles with each refusal, up to a day
