"""python decompress.py FILE: Python's gzip, with the output thrown away. Prints the number of bytes."""

import gzip
import sys

size = 0
with gzip.open(sys.argv[1]) as file:
    while chunk := file.read(256 * 1024):
        size += len(chunk)
print(size)
