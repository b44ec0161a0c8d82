"""Makes traces: from a person's examples, or by an agent."""

from .examples import Given, read_examples
from .learn import learn, learn_more

__all__ = ["Given", "learn", "learn_more", "read_examples"]
