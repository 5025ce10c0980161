# Written by scripts/fit_expert_calls.py from the tables of ai-dynamo/aiconfigurator (Apache-2.0).
# study/serving/expert_calls.hpp explains the keys. An error is the mean on shapes left out of the fit.
format: 1
hopper:
  sglang:
    bf16: {fixed: 20 us, read_efficiency: 0.821, math_efficiency: 0.254, row_passes: 0.116, token_passes: 31.2}  # 25% off
    fp8: {fixed: 20 us, read_efficiency: 0.85, math_efficiency: 0.392, row_passes: 0.663, token_passes: 32.2}  # not measured: as sglang fp8_block
    fp8_block: {fixed: 20 us, read_efficiency: 0.85, math_efficiency: 0.392, row_passes: 0.663, token_passes: 32.2}  # 20% off
    nvfp4: {fixed: 20 us, read_efficiency: 0.821, math_efficiency: 0.254, row_passes: 0.116, token_passes: 31.2}  # not measured: as sglang bf16
    mxfp4: {fixed: 73.8 us, read_efficiency: 0.674, math_efficiency: 0.461, row_passes: 1.13, token_passes: 45.3}  # not measured: as trtllm mxfp4
    int4: {fixed: 28.7 us, read_efficiency: 0.715, math_efficiency: 0.297, row_passes: 1.16, token_passes: 35.7}  # one shape, 11% off
  trtllm:
    bf16: {fixed: 29 us, read_efficiency: 0.893, math_efficiency: 0.85, row_passes: 3.03, token_passes: 1.92}  # 11% off
    fp8: {fixed: 32.6 us, read_efficiency: 0.88, math_efficiency: 0.85, row_passes: 2.93, token_passes: 3.63}  # 14% off
    fp8_block: {fixed: 28.3 us, read_efficiency: 0.887, math_efficiency: 0.85, row_passes: 8.52, token_passes: 0.765}  # 11% off
    nvfp4: {fixed: 29 us, read_efficiency: 0.893, math_efficiency: 0.85, row_passes: 3.03, token_passes: 1.92}  # not measured: as trtllm bf16
    mxfp4: {fixed: 73.8 us, read_efficiency: 0.674, math_efficiency: 0.461, row_passes: 1.13, token_passes: 45.3}  # one shape, 11% off
    int4: {fixed: 28.7 us, read_efficiency: 0.715, math_efficiency: 0.297, row_passes: 1.16, token_passes: 35.7}  # not measured: as sglang int4
  vllm:
    bf16: {fixed: 24.4 us, read_efficiency: 0.875, math_efficiency: 0.689, row_passes: 0.128, token_passes: 44.1}  # 9% off
    fp8: {fixed: 30.2 us, read_efficiency: 0.831, math_efficiency: 0.415, row_passes: 3.09, token_passes: 8.09}  # not measured: as vllm fp8_block
    fp8_block: {fixed: 30.2 us, read_efficiency: 0.831, math_efficiency: 0.415, row_passes: 3.09, token_passes: 8.09}  # 11% off
    nvfp4: {fixed: 24.4 us, read_efficiency: 0.875, math_efficiency: 0.689, row_passes: 0.128, token_passes: 44.1}  # not measured: as vllm bf16
    mxfp4: {fixed: 37 us, read_efficiency: 0.642, math_efficiency: 0.63, row_passes: 1.08, token_passes: 7.88}  # one shape, 11% off
    int4: {fixed: 40 us, read_efficiency: 0.721, math_efficiency: 0.285, row_passes: 1.18, token_passes: 41.6}  # one shape, 11% off
blackwell:
  sglang:
    bf16: {fixed: 14 us, read_efficiency: 0.895, math_efficiency: 0.648, row_passes: 1.33, token_passes: 8.83}  # 7% off
    fp8: {fixed: 17.7 us, read_efficiency: 0.798, math_efficiency: 0.244, row_passes: 1.53, token_passes: 24}  # not measured: as sglang fp8_block
    fp8_block: {fixed: 17.7 us, read_efficiency: 0.798, math_efficiency: 0.244, row_passes: 1.53, token_passes: 24}  # 18% off
    nvfp4: {fixed: 14 us, read_efficiency: 0.863, math_efficiency: 0.85, row_passes: 1.39, token_passes: 9.57}  # 15% off
    mxfp4: {fixed: 15.6 us, read_efficiency: 0.707, math_efficiency: 0.85, row_passes: 1.92, token_passes: 8.95}  # 16% off
    int4: {fixed: 27.1 us, read_efficiency: 0.477, math_efficiency: 0.377, row_passes: 1.19, token_passes: 6.51}  # one shape, 11% off
  trtllm:
    bf16: {fixed: 27.1 us, read_efficiency: 0.879, math_efficiency: 0.85, row_passes: 3.89, token_passes: 4.04}  # 11% off
    fp8: {fixed: 27.5 us, read_efficiency: 0.85, math_efficiency: 0.85, row_passes: 4.38, token_passes: 6.24}  # 15% off
    fp8_block: {fixed: 31.4 us, read_efficiency: 0.716, math_efficiency: 0.85, row_passes: 3.7, token_passes: 2.8}  # 13% off
    nvfp4: {fixed: 14 us, read_efficiency: 0.863, math_efficiency: 0.85, row_passes: 1.39, token_passes: 9.57}  # not measured: as sglang nvfp4
    mxfp4: {fixed: 19.1 us, read_efficiency: 0.693, math_efficiency: 0.85, row_passes: 1.77, token_passes: 13.1}  # 28% off
    int4: {fixed: 27.1 us, read_efficiency: 0.477, math_efficiency: 0.377, row_passes: 1.19, token_passes: 6.51}  # not measured: as sglang int4
  vllm:
    bf16: {fixed: 15.3 us, read_efficiency: 0.869, math_efficiency: 0.436, row_passes: 0.672, token_passes: 7.87}  # 14% off
    fp8: {fixed: 15 us, read_efficiency: 0.843, math_efficiency: 0.567, row_passes: 1.25, token_passes: 10.2}  # 12% off
    fp8_block: {fixed: 19.2 us, read_efficiency: 0.809, math_efficiency: 0.228, row_passes: 0.404, token_passes: 43.9}  # 14% off
    nvfp4: {fixed: 14.7 us, read_efficiency: 0.841, math_efficiency: 0.65, row_passes: 1.55, token_passes: 11.1}  # 13% off
    mxfp4: {fixed: 23 us, read_efficiency: 0.785, math_efficiency: 0.85, row_passes: 2.4, token_passes: 11.5}  # 14% off
    int4: {fixed: 39.5 us, read_efficiency: 0.489, math_efficiency: 0.137, row_passes: 2.07, token_passes: 66.3}  # one shape, 9% off
