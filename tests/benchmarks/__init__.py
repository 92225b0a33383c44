"""`make bench`: the collection beside the tools that people use today, on the same work."""
