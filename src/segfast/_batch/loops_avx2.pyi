from segfast._batch.loops_baseline import OPERATIONS as OPERATIONS
