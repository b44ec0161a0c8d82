"""Setting alerts up: a monitor's receivers one by one, test alerts, and what a condition makes of the data."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, StringConstraints

from ... import scheduler
from ...scheduler import Monitor
from ...scheduler.alerts import check_receiver, send_test
from ...scheduler.history import read_safely
from ...scheduler.monitors import (
    Preview,
    add_receiver,
    preview,
    remove_receiver,
    replace_receiver,
    try_receiver,
)
from ..readers import previewed_conditions
from ..service import Served, Service
from .catalogue import skill_named
from .last_runs import last_good_data
from .request_limits import STRICT, Lines, Word

router = APIRouter(prefix="/v1", tags=["alerts"])


class Address(BaseModel):
    model_config = STRICT

    url: Annotated[str, StringConstraints(strip_whitespace=True, max_length=8_000)]
    """An Apprise URL. It is never given back."""


class NewReceiver(Address):
    name: Annotated[
        str, StringConstraints(max_length=60, pattern=r"^([^./\\][^/\\]*)?$", strip_whitespace=True)
    ] = ""
    """By default the URL's scheme. One that is taken gets a number."""


class Conditions(BaseModel):
    model_config = STRICT

    skill: Word
    monitor: Word | None = None
    """Whose last data to try them on. With none, it is the skill's last good run here, or else its evidence."""
    when: Lines = []


@dataclass(frozen=True, slots=True)
class Tested:
    """`error` is None if the receiver accepted the test alert."""

    error: str | None


def check_receivers_may_change(service: Service, name: str) -> None:
    if scheduler.status(service.store, name).declared_in:
        raise HTTPException(409, f"{name} is declared in a file of monitors. Change it there.")
    # Such a monitor's alerts may go to any private address.
    if scheduler.settings_of(service.store, name).allowed is None:
        raise HTTPException(
            403, f"{name} was made on the server. Change where its alerts go with `wellworn watch`."
        )


@router.post("/monitors/{name}/receivers", status_code=204)
def make_receiver(name: str, receiver: NewReceiver, service: Served) -> None:
    """Beside those that it has."""
    check_receivers_may_change(service, name)
    add_receiver(service.store, name, receiver.url, receiver.name)


@router.put("/monitors/{name}/receivers/{receiver}", status_code=204)
def readdress_receiver(name: str, receiver: str, address: Address, service: Served) -> None:
    """The alerts that wait for it go to the new URL."""
    check_receivers_may_change(service, name)
    replace_receiver(service.store, name, receiver, address.url)


@router.delete("/monitors/{name}/receivers/{receiver}", status_code=204)
def delete_receiver(name: str, receiver: str, service: Served) -> None:
    """The alerts that wait for it are not sent."""
    check_receivers_may_change(service, name)
    remove_receiver(service.store, name, receiver)


@router.post("/monitors/{name}/receivers/{receiver}/test")
def send_test_to_receiver(name: str, receiver: str, service: Served) -> Tested:
    """It waits for the receiver's answer, a minute at most."""
    with service.jobs:
        error = try_receiver(service.store, name, receiver)
    return Tested(error and service.mask(error))


@router.post("/receivers/test")
def send_test_to_address(address: Address, service: Served) -> Tested:
    """The same for a URL that is not stored."""
    check_receiver(address.url, tuple(service.settings.allow))
    with service.jobs:
        error = send_test(address.url, service.settings.allow)
    return Tested(error and service.mask(error))


@router.post("/conditions")
def preview_conditions(asked: Conditions, service: Served) -> Preview:
    """The fields that a condition can name, and whether each of these is valid and holds already. Nothing is kept."""
    with skill_named(service, asked.skill).opened() as folder:
        if asked.monitor is None:
            return preview(Monitor(folder), asked.when, last_good_data(folder))
        monitor = replace(scheduler.settings_of(service.store, asked.monitor), skill=folder)
        return read_safely(service.store, asked.monitor, previewed_conditions, monitor, asked.when)
