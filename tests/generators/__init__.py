"""Writes the files that are made from the code. Run `make generated` after changing a check, a variable or a rule."""
