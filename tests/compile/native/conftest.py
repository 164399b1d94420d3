import pytest
from rulewright.compile.native.build import compilers


@pytest.fixture(autouse=True)
def quick_builds(request, monkeypatch):
    """Builds are what these tests cost, so only the slow ones optimise."""
    if not compilers():
        pytest.skip("There is no C compiler.")
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setenv("CFLAGS", "-O0")
