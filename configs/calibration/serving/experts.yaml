# Written by scripts/fit_expert_calls.py from the tables of ai-dynamo/aiconfigurator (Apache-2.0).
# study/serving/expert_calls.hpp explains the keys. An error is the mean on shapes left out of the fit.
format: 1
hopper:
  sglang:
    bf16: {fixed: 23.4 us, read_efficiency: 0.833, math_efficiency: 0.253, row_passes: 0.114, token_passes: 30.7}  # 25% off
    fp8: {fixed: 31.5 us, read_efficiency: 0.881, math_efficiency: 0.384, row_passes: 0.649, token_passes: 30.8}  # not measured: as sglang fp8_block
    fp8_block: {fixed: 31.5 us, read_efficiency: 0.881, math_efficiency: 0.384, row_passes: 0.649, token_passes: 30.8}  # 19% off
    nvfp4: {fixed: 23.4 us, read_efficiency: 0.833, math_efficiency: 0.253, row_passes: 0.114, token_passes: 30.7}  # not measured: as sglang bf16
    mxfp4: {fixed: 73.8 us, read_efficiency: 0.674, math_efficiency: 0.461, row_passes: 1.13, token_passes: 45.3}  # not measured: as trtllm mxfp4
    int4: {fixed: 28.7 us, read_efficiency: 0.715, math_efficiency: 0.297, row_passes: 1.16, token_passes: 35.7}  # one shape, 11% off
  trtllm:
    bf16: {fixed: 32.8 us, read_efficiency: 0.9, math_efficiency: 0.85, row_passes: 3.02, token_passes: 1.56}  # 11% off
    fp8: {fixed: 34 us, read_efficiency: 0.884, math_efficiency: 0.85, row_passes: 2.93, token_passes: 3.47}  # 14% off
    fp8_block: {fixed: 41.2 us, read_efficiency: 0.9, math_efficiency: 0.85, row_passes: 8.35, token_passes: 0.269}  # 11% off
    nvfp4: {fixed: 32.8 us, read_efficiency: 0.9, math_efficiency: 0.85, row_passes: 3.02, token_passes: 1.56}  # not measured: as trtllm bf16
    mxfp4: {fixed: 73.8 us, read_efficiency: 0.674, math_efficiency: 0.461, row_passes: 1.13, token_passes: 45.3}  # one shape, 11% off
    int4: {fixed: 28.7 us, read_efficiency: 0.715, math_efficiency: 0.297, row_passes: 1.16, token_passes: 35.7}  # not measured: as sglang int4
  vllm:
    bf16: {fixed: 30.3 us, read_efficiency: 0.89, math_efficiency: 0.684, row_passes: 0.133, token_passes: 43.4}  # 9% off
    fp8: {fixed: 40.2 us, read_efficiency: 0.857, math_efficiency: 0.41, row_passes: 3.08, token_passes: 7.09}  # not measured: as vllm fp8_block
    fp8_block: {fixed: 40.2 us, read_efficiency: 0.857, math_efficiency: 0.41, row_passes: 3.08, token_passes: 7.09}  # 11% off
    nvfp4: {fixed: 30.3 us, read_efficiency: 0.89, math_efficiency: 0.684, row_passes: 0.133, token_passes: 43.4}  # not measured: as vllm bf16
    mxfp4: {fixed: 37 us, read_efficiency: 0.642, math_efficiency: 0.63, row_passes: 1.08, token_passes: 7.88}  # one shape, 11% off
    int4: {fixed: 40 us, read_efficiency: 0.721, math_efficiency: 0.285, row_passes: 1.18, token_passes: 41.6}  # one shape, 11% off
blackwell:
  sglang:
    bf16: {fixed: 14.8 us, read_efficiency: 0.899, math_efficiency: 0.642, row_passes: 1.33, token_passes: 8.64}  # 7% off
    fp8: {fixed: 24.7 us, read_efficiency: 0.843, math_efficiency: 0.235, row_passes: 1.46, token_passes: 22.1}  # not measured: as sglang fp8_block
    fp8_block: {fixed: 24.7 us, read_efficiency: 0.843, math_efficiency: 0.235, row_passes: 1.46, token_passes: 22.1}  # 17% off
    nvfp4: {fixed: 19.3 us, read_efficiency: 0.898, math_efficiency: 0.85, row_passes: 1.44, token_passes: 8.7}  # 15% off
    mxfp4: {fixed: 24.5 us, read_efficiency: 0.768, math_efficiency: 0.85, row_passes: 1.97, token_passes: 7.19}  # 16% off
    int4: {fixed: 27.1 us, read_efficiency: 0.477, math_efficiency: 0.377, row_passes: 1.19, token_passes: 6.51}  # one shape, 11% off
  trtllm:
    bf16: {fixed: 36.2 us, read_efficiency: 0.9, math_efficiency: 0.85, row_passes: 3.84, token_passes: 2.53}  # 10% off
    fp8: {fixed: 37.7 us, read_efficiency: 0.9, math_efficiency: 0.85, row_passes: 4.36, token_passes: 4.26}  # 14% off
    fp8_block: {fixed: 46.4 us, read_efficiency: 0.752, math_efficiency: 0.85, row_passes: 3.65, token_passes: 1.3}  # 14% off
    nvfp4: {fixed: 14.5 us, read_efficiency: 0.9, math_efficiency: 0.756, row_passes: 0.05, token_passes: 29.6}  # 38% off
    mxfp4: {fixed: 40.3 us, read_efficiency: 0.797, math_efficiency: 0.85, row_passes: 1.86, token_passes: 9.55}  # 38% off
    int4: {fixed: 27.1 us, read_efficiency: 0.477, math_efficiency: 0.377, row_passes: 1.19, token_passes: 6.51}  # not measured: as sglang int4
  vllm:
    bf16: {fixed: 17.8 us, read_efficiency: 0.88, math_efficiency: 0.433, row_passes: 0.667, token_passes: 7.26}  # 14% off
    fp8: {fixed: 19.7 us, read_efficiency: 0.876, math_efficiency: 0.557, row_passes: 1.26, token_passes: 9.24}  # 12% off
    fp8_block: {fixed: 30.1 us, read_efficiency: 0.874, math_efficiency: 0.224, row_passes: 0.422, token_passes: 41.4}  # 12% off
    nvfp4: {fixed: 19.7 us, read_efficiency: 0.885, math_efficiency: 0.637, row_passes: 1.57, token_passes: 10.1}  # 13% off
    mxfp4: {fixed: 27.7 us, read_efficiency: 0.813, math_efficiency: 0.85, row_passes: 2.48, token_passes: 11}  # 14% off
    int4: {fixed: 39.5 us, read_efficiency: 0.489, math_efficiency: 0.137, row_passes: 2.07, token_passes: 66.3}  # one shape, 9% off
