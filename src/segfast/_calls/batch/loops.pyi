from segfast._calls.batch.driver import Operation

OPERATIONS: dict[str, Operation]
