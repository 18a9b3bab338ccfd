from tests.harness.reading import lab  # noqa: F401
