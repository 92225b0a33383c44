---
# Each finding that the checks must make before anything is fixed: the check's id, and the object's name.
- [router_replicas, default]
