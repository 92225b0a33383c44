from support.ansible import ROOT

from . import check_reference, rbac


def generated_files():
    """The text of each file, by its path in the project."""
    return {"docs/reference/checks.md": check_reference.page(), **rbac.files()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        (ROOT / path).write_text(text)
