import pytest
from django.contrib.auth.models import User


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner", password="a long password")


@pytest.fixture
def researcher(client, owner):
    client.force_login(owner, backend="django.contrib.auth.backends.ModelBackend")
    return client
