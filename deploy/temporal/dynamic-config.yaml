# One partition: a lone step starts at once.
matching.numTaskqueueReadPartitions:
  - value: 1
matching.numTaskqueueWritePartitions:
  - value: 1
# A deletion waits for these, and an erasure's receipt waits for the deletion.
history.transferProcessorUpdateAckInterval:
  - value: 5s
history.visibilityProcessorUpdateAckInterval:
  - value: 5s
