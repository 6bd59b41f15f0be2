"""The rows of docs/migrating.md, run against the other libraries where those are installed."""
