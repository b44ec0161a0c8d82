"""The stated limits. Hitting one that the user did not ask for is never exit 0."""

BODY_BYTES = 50_000_000  # after decompression
REDIRECTS = 10
PAGES = 1_000
CONNECT_SECONDS = 10
REQUEST_SECONDS = 30
RUN_SECONDS = 3_600
RETRIES = 2
RETRY_AFTER_SECONDS = 30  # a site that asks for a longer wait is left for the next run
CRAWL_DELAY_SECONDS = 120  # a site that asks for more gets one request a run
ROBOTS_SECONDS = 3_600  # how long a robots.txt is remembered
REQUESTS_A_HOST = 4
CONCURRENCY = 16
