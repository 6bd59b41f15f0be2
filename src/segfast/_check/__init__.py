"""`segfast check`. Its `command` loads a map, and hands it to `judging`, `printing`, `picture`."""
