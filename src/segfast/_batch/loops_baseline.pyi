from segfast._batch.driver import Operation

OPERATIONS: dict[str, Operation]
