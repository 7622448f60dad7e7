import pytest

from tests.api import Script, furnished_study


@pytest.fixture
def script(owner):
    return Script(owner)


@pytest.fixture
def furnished(owner):
    return furnished_study(owner)


@pytest.fixture
def at(furnished):
    """The address of the furnished study."""
    return f"studies/{furnished.study.pk}/"
