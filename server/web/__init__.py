"""wellworn's own routes, which the web app uses."""

from . import healing, history, learning, monitors, overview, pointing, skills, teaching

ROUTERS = [
    module.router for module in (overview, learning, teaching, skills, healing, pointing, monitors, history)
]
