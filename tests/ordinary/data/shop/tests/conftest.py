import pytest
from shop import Cart


@pytest.fixture
def cart():
    cart = Cart()
    cart.add("tea", 3)
    return cart


@pytest.fixture(scope="session")
def student():
    return "Ann"
