"""python load_yaml.py FOLDER: PyYAML's C loader on every YAML file in it. Prints the number of documents."""

import sys
from pathlib import Path

import yaml

# Some real CRDs have a bare `=`, which the loader would refuse.
yaml.CSafeLoader.add_constructor("tag:yaml.org,2002:value", yaml.CSafeLoader.construct_scalar)

documents = 0
for path in Path(sys.argv[1]).rglob("*.yaml"):
    with path.open("rb") as file:
        documents += len(list(yaml.load_all(file, Loader=yaml.CSafeLoader)))
print(documents)
