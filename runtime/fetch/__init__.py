"""Getting pages: one `Fetcher` protocol, and the network behind it."""

from .fetcher import Fetcher, Request, Response, origin_of
from .http import HttpFetcher, Manners

__all__ = ["Fetcher", "HttpFetcher", "Manners", "Request", "Response", "origin_of"]
