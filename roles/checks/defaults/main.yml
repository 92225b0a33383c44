---
# The role reads the fleetward_ variables that the playbooks read. A default here would hide an unset one from them.
{}
