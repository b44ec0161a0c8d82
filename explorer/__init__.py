"""Makes traces: from a person's examples, or by an agent."""

from .agent import Explored, explore
from .examples import Given, read_examples
from .learn import learn
from .more import learn_more

__all__ = ["Explored", "Given", "explore", "learn", "learn_more", "read_examples"]
