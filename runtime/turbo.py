"""turbohtml's tree and parser, without the rest of it.

The package loads its Markdown, feed and article tools too, which take ten times as long as its C module
and would be a sixth of a replay's start. So that module is loaded by itself, which the pinned version allows.
"""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, Any

__all__ = ["Document", "Element", "Node", "Text", "XPath", "parse", "parse_fragment"]

_C_MODULE = "turbohtml._html"


def _c_module() -> Any:
    package = None if _C_MODULE in sys.modules else find_spec("turbohtml")
    spec = package and PathFinder.find_spec(_C_MODULE, package.submodule_search_locations)
    if spec and spec.loader:
        spec.loader.exec_module(module := module_from_spec(spec))
        module.register_selector_error(ValueError)  # until the package gives its own subclass of that
        sys.modules[_C_MODULE] = module
    return import_module(_C_MODULE)


if TYPE_CHECKING:
    from turbohtml import Document, Element, Node, Text, XPath, parse, parse_fragment
else:
    globals().update({name: getattr(_c_module(), name) for name in __all__})
