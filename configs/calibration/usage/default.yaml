# How a kernel's time follows what it consumes. From programs traced on an H100 and an H200.
# Record with benchmarks/what_if_record.py; benchmarks/what_if_fit.py moves these keys and writes kernels.txt.
format: 1
overlap: 1.9           # the least p in t^p = memory^p + sms^p
memory_ceiling: 0.91   # the share of each peak that a kernel reaches when nothing else limits it
tensor_ceiling: 0.8
issue_ceiling: 0.76
longest_memory_side: 0.97  # even a plain copy waits a little for the SMs and L2
cached_size: 0.6       # tensors of this many L2 caches are half way from least_uncached to wholly in memory
least_uncached: 0.25
further_passes: 0.5    # how far like kernels raise the traffic that shapes give

# A measured launch counts e to the minus the sum of these, each times its gap.
by_name: 20            # one less the likeness of the names
by_class: 7
by_tile: 10            # this and the rest between logarithms
by_time: 2.5
by_short_time: 15      # of times up to 30 us
by_thread_time: 2
by_blocks: 1
by_shared_memory: 15

# The 90% interval is the widest ratio between two resources' changes, to this power.
doubt_of_shapes: 0.06
doubt_of_counters: 0.075
doubt_of_launch: 0.15
doubt_of_name: 0.18
