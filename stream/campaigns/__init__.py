"""Accounts that act together.

posts (`words`, `marks`) → pairs of posts (`matching`) → pairs and groups of accounts (`linking`) → alerts (`alerting`)

`offline` runs these over a file. `stage` runs them across the stream's partitions.
"""
