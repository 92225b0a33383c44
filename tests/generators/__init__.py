"""Writes the files that are made from the catalogue. Run `make generated` after changing a check."""
