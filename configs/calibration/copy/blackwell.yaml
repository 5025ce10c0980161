# Written by scripts/refit.sh. docs/accuracy.md credits the sources:
#   stas-p2p:p2pBandwidthLatencyTest
format: 1
extends: prior
memory_latency: 1.257 us
memory_efficiency: 0.8786
host_latency: 1.672 us
host_read_latency: 2.575 us
inline_latency: 0.894 us
peer_latency: 2.586 us
nvlink_efficiency: 0.8625
pcie_efficiency: 0.8406
host_read_efficiency: 0.9272
staged_efficiency: 0.58
evidence:
  gpus: [gb200]
  intervals:
    copy_engine: {low: 0.584, high: 1.677}
    nccl: {low: 0.449, high: 1.000}
  cases:
    p2p/cuda/gpu/nvlink: {from: 1.6e+08, to: 1.6e+08, ranks: 1}
