"""Now in common/causes.py."""

from ..common.causes import has_labels, of_pods, unwell_pods_in

__all__ = ["has_labels", "of_pods", "unwell_pods_in"]
