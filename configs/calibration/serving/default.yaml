# Written by scripts/refit_serving.sh. prior.yaml explains the keys, and docs/serving.md credits the sources:
#   aic-inferencex
#   aic-sweeps
#   aic-sweeps-h200
#   trtllm-overview
#   trtllm-overview-blackwell
format: 1
widening:
  hopper: 1
  blackwell: 1.24
shared:
  small_gemms: 1.009
  decode_attention: 1.01
  shared_experts: 0.7119
  routing_skew: 0.7574
  host_overlap: 6.196
  widened_read_efficiency: 0.6
  widened_math_efficiency: 0.55
  latent_launches: 35.35
vllm:
  small_kernel: 2.453 us
  collective: 0.9274 us
  gemms: 0.9503
  passes: 1.367
  collectives: 1.052
  prompt_attention: 1.232
  expert_start: 0.911
  expert_reads: 1.004
  expert_math: 1.153
  launch: 14.45 us
  host_step: 1239 us
  host_sequence: 28.93 us
  gap: 197.8 us
  sequence_gap: 6.848 us
  request: 7225 us
  prompt_token: 5.508 us
  burst: 495.3 us
  unseen: 1.218
sglang:
  small_kernel: 2.627 us
  collective: 0.9422 us
  gemms: 0.9459
  passes: 1.345
  collectives: 1.056
  prompt_attention: 1.216
  expert_start: 0.9527
  expert_reads: 0.9942
  expert_math: 1.092
  launch: 40.45 us
  host_step: 1288 us
  host_sequence: 29.45 us
  gap: 203.5 us
  sequence_gap: 7.008 us
  request: 1.94e+04 us
  prompt_token: 3.785 us
  burst: 506.8 us
  unseen: 1.156
trtllm:
  small_kernel: 2.665 us
  collective: 0.9425 us
  gemms: 0.9528
  passes: 1.372
  collectives: 1.058
  prompt_attention: 1.219
  expert_start: 0.9383
  expert_reads: 0.979
  expert_math: 1.052
  launch: 30.6 us
  host_step: 1308 us
  host_sequence: 27.35 us
  gap: 206 us
  sequence_gap: 6.839 us
  request: 4.607e+04 us
  prompt_token: 4.105 us
  burst: 547.5 us
  unseen: 0.9357
dense:
  ttft_low: 0.6825
  ttft_high: 2.8
  tpot_low: 0.8577
  tpot_high: 1.187
  throughput_low: 0.8408
  throughput_high: 1.169
experts:
  ttft_low: 0.6253
  ttft_high: 2.096
  tpot_low: 0.7832
  tpot_high: 1.241
  throughput_low: 0.7735
  throughput_high: 1.278
