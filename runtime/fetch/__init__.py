"""Getting pages: one `Fetcher` protocol, with the network and saved pages behind it."""

from .fetcher import Fetcher, RecordedFetcher, Request, Response, origin_of
from .http import HttpFetcher, Manners

__all__ = ["Fetcher", "HttpFetcher", "Manners", "RecordedFetcher", "Request", "Response", "origin_of"]
