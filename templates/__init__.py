"""The Jinja2 templates of a skill's files."""
