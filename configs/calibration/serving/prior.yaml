# Where the fit of serving starts. scripts/refit_serving.sh makes default.yaml from it.
# The two widened efficiencies are read from the experts' tables of ai-dynamo/aiconfigurator (Apache-2.0). The rest are guesses.
format: 1
widening: {}                     # by architecture: the power to which the intervals are raised there, if not 2
shared:
  small_gemms: 0.95              # over the model's time for one call: in a graph, a kernel starts while the last one ends
  decode_attention: 1.05         # over the model's, whose contexts are all equal
  shared_experts: 0.7            # the share of their GEMMs that a small batch's routed experts do not hide
  routing_skew: 0.5              # the variance of the experts' popularity, over its squared mean
  host_overlap: 4                # 1 adds the host's time to the GPU's, and a large value takes the longer
  widened_read_efficiency: 0.6   # of the memory's bandwidth, for a GEMM that widens its weights to 16 bits as it reads them
  widened_math_efficiency: 0.55  # of the datasheet's peak
  latent_launches: 15            # further kernels with which a layer of latent attention prefills
vllm: &engine
  small_kernel: 2.2 us           # a norm, an activation: besides its traffic
  collective: 1 us               # added to each: the ranks do not arrive together
  gemms: 1                       # these four multiply the model's times, gemms only for large batches
  passes: 1.2
  collectives: 1.05
  prompt_attention: 1.1
  expert_start: 1                # these three multiply a call of experts.yaml: its fixed time,
  expert_reads: 1                # its reading of weights,
  expert_math: 1                 # and the rest
  launch: 40 us                  # of the host, for each kernel outside a graph
  host_step: 1500 us             # to plan an iteration and hand out its tokens
  host_sequence: 20 us           # the same for each sequence
  gap: 200 us                    # for which the GPU waits in every iteration
  sequence_gap: 3 us
  request: 10000 us              # in the front end, before the scheduler sees a request
  prompt_token: 2 us
  burst: 500 us                  # for each request that was sent at the same moment, before it
  unseen: 0.9                    # the share of the iterations planned before it came that a request waits for
sglang: *engine
trtllm: *engine
# Measured over forecast, at the 5th and 95th percentile, for dense models and for mixtures of experts.
dense: &unknown {ttft_low: 0.25, ttft_high: 4, tpot_low: 0.5, tpot_high: 2, throughput_low: 0.5, throughput_high: 2}
experts: *unknown
