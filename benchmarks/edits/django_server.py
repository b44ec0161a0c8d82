"""Serving a Django program from this process, whose ORM then makes the edits."""

# Django has no types.
# pyright: reportUnknownMemberType=false, reportUnknownVariableType=false

import sys
import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import django
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application

MIDDLEWARE = [
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
_ERRORS_TO_STDERR = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "loggers": {"django.request": {"handlers": ["stderr"], "level": "ERROR"}},
}


class _NoMigrations(dict[str, None]):
    """Tables are made from the models, which is many times quicker."""

    def __contains__(self, app: object) -> bool:
        return True

    def __missing__(self, app: str) -> None:
        return None


class _Server(WSGIServer):
    request_queue_size = 64


class _Handler(WSGIRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def templates(folders: list[str | Path], processors: list[str]) -> list[dict[str, object]]:
    """The TEMPLATES setting, with Django's usual context processors and these."""
    usual = [
        "django.template.context_processors.request",
        "django.template.context_processors.i18n",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    backend = "django.template.backends.django.DjangoTemplates"
    options = {"context_processors": [*usual, *processors]}
    return [{"BACKEND": backend, "DIRS": folders, "APP_DIRS": True, "OPTIONS": options}]


@contextmanager
def django_server(folder: Path, urls: Callable[[], list[Any]], **own: Any) -> Generator[str, None, None]:
    """Sets Django up with the program's `own` settings and `urls`, serves it, and gives the origin."""
    database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "site.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
    settings.configure(
        SECRET_KEY="benchmark", ALLOWED_HOSTS=["127.0.0.1"], DATABASES={"default": database}, SITE_ID=1,
        MIGRATION_MODULES=_NoMigrations(), ROOT_URLCONF="site_urls", STATIC_URL="/static/", MEDIA_URL="/media/",
        MEDIA_ROOT=folder / "media", USE_TZ=False, LOGGING=_ERRORS_TO_STDERR, **own,
    )  # fmt: skip
    django.setup()
    module = sys.modules["site_urls"] = ModuleType("site_urls")
    vars(module)["urlpatterns"] = urls()
    call_command("migrate", run_syncdb=True, verbosity=0)
    application: Any = get_wsgi_application()
    with make_server("127.0.0.1", 0, application, _Server, _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
