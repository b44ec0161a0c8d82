"""Makes traces: from a person's examples, or by an agent."""

from .agent import Explored, explore
from .example_files import read_examples
from .examples import Given
from .learn import learn
from .more import learn_more

__all__ = ["Explored", "Given", "explore", "learn", "learn_more", "read_examples"]
