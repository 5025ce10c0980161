# What profilers cost. Record with benchmarks/what_if_record.py; benchmarks/what_if_fit.py moves these keys.
format: 1

# PyTorch's, from 15 host-bound programs on an H100, each timed beside its traces.
reference_launch: 5.5 us  # a launch call under the profiler on that host; the host's times here scale with a trace's own
api_call: 0.77 us
python_call: 0.45 us
reach: 20 us              # assumed: the work after an operator or call that runs slower for it
usual_gap: 0.75 us        # between the starts of nested operators; a trace's own counts within a factor of two
operator_gaps: 1.6        # an operator costs so many of those gaps
share: 0.3                # of the work within reach
graph_kernel: 0.5 us      # what a kernel gains on the GPU, in a graph and outside one
stream_kernel: 0.32 us
longest_step_change: 150 us

# gpucast's tracer, from the same programs and 46 others. XLA's profiler shares the first two.
launch: 1.5 us
tracer_kernel: 0.3 us
range: 3 us
tracer_share: 0.12        # of the work that leads to a launch
first_tracer: 1.9         # the costs of version 0.1 over these, from benchmarks/tracer_overhead.py

# XLA's profiler, from 14 JAX programs.
xla_share: 0.5            # of what is left of each stretch of host work,
xla_reach: 200 us         # as far as this

# All of them.
graph_node: 1.5 us        # for each kernel of a CUDA graph's launch
graph_launch: 10 us       # what is left of that launch without the profiler
largest_share: 0.8        # assumed, of any stretch of host work
doubt: 0.24               # the interval allows the cost this much either way
between_runs: 0.028       # GPU-bound steps differ by this between a traced run and another, or between cards
host_between_runs: 0.25   # and the host's work by this, on shared machines
