---
# The steps and the lab come from .config/molecule/config.yml.
{}
