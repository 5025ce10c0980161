# Written by scripts/refit.sh. docs/accuracy.md credits the sources:
#   none for this hardware; the values are those common to the rest
format: 1
extends: prior
memory_latency: 1.257 us
memory_efficiency: 0.8786
host_latency: 1.672 us
host_read_latency: 2.575 us
inline_latency: 0.894 us
peer_latency: 2.549 us
nvlink_efficiency: 0.8802
pcie_efficiency: 0.8406
host_read_efficiency: 0.9272
staged_efficiency: 0.58
evidence:
  gpus: []
  intervals:
    copy_engine: {low: 0.584, high: 1.677}
    nccl: {low: 0.449, high: 1.000}
  cases:
