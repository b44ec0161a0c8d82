"""What was put off to make a replay start quickly behaves as if it had not been."""

import pickle
import subprocess
import sys
from dataclasses import KW_ONLY, field, replace

import pytest

from wellworn.runtime import css
from wellworn.runtime.frozen import frozen


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_a_frozen_class_is_a_dataclass():
    @frozen
    class Parent:
        name: str
        _: KW_ONLY
        note: str = field(default="", compare=False, repr=False)

    @frozen
    class Child(Parent):
        size: int = 1

    child = Child("a", 2, note="first")
    assert (child.name, child.size, child.note) == ("a", 2, "first")
    assert {child, Child("a", 2), replace(child, size=3)} == {Child("a", 2), Child("a", 3)}
    assert Parent("a") != Child("a") != "a"
    assert repr(child).endswith("Child(name='a', size=2)")
    with pytest.raises(TypeError, match=r"Child.*colour"):
        Child("a", colour="red")


def test_a_frozen_value_compares_in_a_process_that_never_made_one():
    load = f"pickle.loads({pickle.dumps(css('h2').nth(1))!r})"
    assert python(f"import pickle; print(len({{{load}, {load}}}))") == ["1"]


@pytest.mark.parametrize("first", ["", "import turbohtml"])
def test_the_parser_works_before_and_after_its_package_is_loaded(first):
    said = python(f"""{first}
import sys
from wellworn.runtime import dom
tree = dom.parse_html(b"<b>bold</b>", None)
print("turbohtml" in sys.modules)
try:
    tree.select("a[")
except ValueError:
    print("refused")
print(tree.to_markdown(dom.Markdown()), sys.modules["turbohtml"].Element is dom.Element)
""")
    assert said == [str(bool(first)), "refused", "**bold**", "True"]
