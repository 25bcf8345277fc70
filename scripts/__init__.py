"""Training and benchmark scripts. They import the package and are not part of its wheel."""
