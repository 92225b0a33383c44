"""A program that installs one conda-forge package: `python conda_install.py NAME=VERSION FOLDER`."""

from __future__ import annotations

import asyncio
import os
import sys


async def _install(package: str, folder: str) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(_install(*sys.argv[1:]))
    os._exit(0)  # The installer's runtime can crash while the interpreter shuts down.
