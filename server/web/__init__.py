"""wellworn's own routes, which the web app uses."""

from . import alerts, bulk, healing, history, learning, monitors, overview, pointing, skills, teaching

_MODULES = overview, learning, teaching, skills, healing, pointing, monitors, history, alerts, bulk
ROUTERS = [module.router for module in _MODULES]
