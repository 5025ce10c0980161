# Where the fit starts, and what it falls back on where measurements say nothing. These are estimates.
format: 1
memory_latency: 1.3 us
memory_efficiency: 0.88
host_latency: 2 us
host_read_latency: 2.5 us
inline_latency: 1 us
peer_latency: 2.5 us
nvlink_efficiency: 0.88
pcie_efficiency: 0.85
host_read_efficiency: 0.95
staged_efficiency: 0.58
