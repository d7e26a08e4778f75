"""A model zoo for figurative language."""
