# Written by scripts/refit_serving.sh. prior.yaml explains the keys, and docs/serving.md credits the sources:
#   aic-inferencex
#   aic-sweeps
#   aic-sweeps-h200
#   trtllm-overview
#   trtllm-overview-blackwell
format: 1
widening:
  hopper: 1
  blackwell: 1.2
shared:
  small_gemms: 1.013
  decode_attention: 1.009
  shared_experts: 0.7015
  routing_skew: 0.7745
  host_overlap: 6.108
  widened_read_efficiency: 0.6
  widened_math_efficiency: 0.55
  latent_launches: 34.04
vllm:
  small_kernel: 2.076 us
  collective: 0.9158 us
  gemms: 0.9465
  passes: 1.35
  collectives: 1.06
  prompt_attention: 1.231
  expert_start: 0.8989
  expert_reads: 0.9958
  expert_math: 1.156
  launch: 12.95 us
  host_step: 1310 us
  host_sequence: 28.49 us
  gap: 215.4 us
  sequence_gap: 7.295 us
  request: 7590 us
  prompt_token: 5.487 us
  burst: 501.5 us
  unseen: 1.213
sglang:
  small_kernel: 2.186 us
  collective: 0.9294 us
  gemms: 0.9421
  passes: 1.327
  collectives: 1.063
  prompt_attention: 1.215
  expert_start: 0.9306
  expert_reads: 0.9849
  expert_math: 1.095
  launch: 41.27 us
  host_step: 1363 us
  host_sequence: 28.89 us
  gap: 221.5 us
  sequence_gap: 7.462 us
  request: 1.937e+04 us
  prompt_token: 3.794 us
  burst: 509.4 us
  unseen: 1.155
trtllm:
  small_kernel: 2.188 us
  collective: 0.9282 us
  gemms: 0.9483
  passes: 1.352
  collectives: 1.064
  prompt_attention: 1.218
  expert_start: 0.9007
  expert_reads: 0.9633
  expert_math: 1.056
  launch: 31.12 us
  host_step: 1389 us
  host_sequence: 26.91 us
  gap: 225.1 us
  sequence_gap: 7.272 us
  request: 4.55e+04 us
  prompt_token: 4.142 us
  burst: 548.7 us
  unseen: 0.9365
dense:
  ttft_low: 0.6798
  ttft_high: 2.824
  tpot_low: 0.8576
  tpot_high: 1.189
  throughput_low: 0.8354
  throughput_high: 1.166
experts:
  ttft_low: 0.6239
  ttft_high: 2.065
  tpot_low: 0.7671
  tpot_high: 1.218
  throughput_low: 0.7712
  throughput_high: 1.311
