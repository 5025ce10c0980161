#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/trace/kineto_text.hpp"
#include "trace/job.hpp"

namespace gpucast::trace {
namespace {

using testing::ElementsAre;

/// An operator's argument: its dimensions as JSON, its type, and its value.
struct Argument {
  std::string dims;
  std::string type;
  std::string value;
};

Argument bf16(const std::string& dims) { return {dims, "c10::BFloat16"}; }
Argument fp32(const std::string& dims) { return {dims, "float"}; }
Argument indices(const std::string& dims) { return {dims, "long int"}; }
Argument scalar(const std::string& value) { return {"[]", "Scalar", value}; }
Argument no_argument() { return {"[]"}; }

std::string arguments_text(const std::vector<Argument>& arguments) {
  std::vector<std::string> dims;
  std::vector<std::string> types;
  std::vector<std::string> values;
  for (const Argument& argument : arguments) {
    dims.push_back(argument.dims);
    types.push_back('"' + argument.type + '"');
    values.push_back('"' + argument.value + '"');
  }
  return fmt::format(R"("Input Dims": [{}], "Input type": [{}], "Concrete Inputs": [{}])", join(dims, ","),
                     join(types, ","), join(values, ","));
}

std::string launched_as(int blocks, int threads = 128) {
  return fmt::format(R"(, "grid": [{}, 1, 1], "block": [{}, 1, 1])", blocks, threads);
}

/// For each activity: its operation; bytes read, bytes written and any arithmetic; "part"; or "?".
std::vector<std::string> work_in(const tests::KinetoText& text) {
  const tests::Scratch scratch;
  const Trace trace = read_job({scratch.write("t.json", text.text())}, [](const std::string&) {}).ranks.at(0);
  std::vector<std::string> found;
  for (const Activity& activity : trace.activities) {
    found.emplace_back(activity.part_of ? "part" : "?");
    if (activity.footprint) {
      const Footprint& it = trace.footprints[*activity.footprint];
      found.back() = fmt::format("{:.0f} {:.0f}", it.read.value, it.written.value);
      if (it.tensor_work > Flops())
        found.back() += fmt::format(" {:.0f} {}", it.tensor_work.value, name_of(it.dtype));
    }
    if (!activity.operation) continue;
    found.back() = std::visit(
        Overloaded{[](const Gemm& it) {
                     return fmt::format("{} x {} x {}x{}x{} {}", it.groups, it.batch, it.m, it.n, it.k,
                                        name_of(it.dtype));
                   },
                   [](const MemoryPass& it) {
                     return fmt::format("pass {:.0f} {:.0f}", it.read.value, it.written.value);
                   },
                   [](const Attention& it) { return fmt::format("attention {:.0f}", it.flops().value); },
                   [](const auto&) { return std::string("other"); }},
        trace.operations[*activity.operation]);
  }
  return found;
}

/// Each kernel is shorter than the one before.
std::vector<std::string> work_of_call(const std::string& name, const std::vector<Argument>& arguments,
                                      const std::vector<std::string>& kernels = {"kernel"},
                                      const std::string& launch = "", const std::string& more = "") {
  tests::KinetoText text;
  text.range(name, 0, 1000, arguments_text(arguments) + more);
  double time = 10;
  for (const std::string& kernel : kernels) {
    text.kernel(kernel, text.launch(time), 7, time + 1, time + 50 - time / 100, launch);
    time += 100;
  }
  return work_in(text);
}

TEST(Shapes, AKernelHasItsGeometry) {
  tests::KinetoText text;
  text.kernel("a", text.launch(1), 7, 2, 3,
              R"(, "grid": [2000000, 3, 2], "block": [32, 4, 1], "shared memory": 1040)");
  text.kernel("b", text.launch(4), 7, 5, 6,
              R"(, "grid": [-1, 1, 1], "block": [4096, 4096, 1], "shared memory": -1)");
  const tests::Scratch scratch;
  const Trace trace = read_job({scratch.write("t.json", text.text())}, [](const std::string&) {}).ranks.at(0);
  EXPECT_EQ(trace.activities[ActivityId{0}].geometry, (Geometry{12'000'000, 128, 1040}));
  EXPECT_EQ(trace.activities[ActivityId{1}].geometry, Geometry());
}

TEST(Shapes, PointwiseResultsAreBroadcastAndOnlyVectorisedKernelsArePasses) {
  EXPECT_THAT(work_of_call("aten::mul", {bf16("[10, 1]"), fp32("[20]")}), ElementsAre("100 800"));
  EXPECT_THAT(work_of_call("aten::add_", {bf16("[10]"), fp32("[10]")}, {"vectorized_elementwise_kernel"}),
              ElementsAre("pass 60 20"));
  EXPECT_THAT(work_of_call("aten::lt", {fp32("[10]"), scalar("0"), {"[10]", "bool"}}), ElementsAre("40 10"));
  EXPECT_THAT(work_of_call("aten::native_dropout", {bf16("[10]")}), ElementsAre("20 30"));
}

TEST(Shapes, GroupsHaveTheMeanSize) {
  const Argument offsets{"[8]", "int"};
  const auto grouped = [&](const std::string& a, const std::string& b) {
    return work_of_call("aten::_grouped_mm", {bf16(a), bf16(b), offsets}).at(0);
  };
  EXPECT_EQ(grouped("[800, 64]", "[8, 64, 32]"), "8 x 1 x 100x32x64 bf16");
  EXPECT_EQ(grouped("[64, 800]", "[800, 32]"), "8 x 1 x 64x32x100 bf16");
  EXPECT_EQ(grouped("[8, 16, 64]", "[64, 800]"), "8 x 1 x 16x100x64 bf16");
  EXPECT_EQ(grouped("[8, 16, 64]", "[8, 64, 32]"), "8 x 1 x 16x32x64 bf16");
  EXPECT_EQ(grouped("[2, 64]", "[8, 64, 32]"), "2 x 1 x 1x32x64 bf16");
}

TEST(Shapes, TheScalesTellMxFp4FromNvFp4) {
  const std::string pairs = "c10::Float4_e2m1fn_x2";
  const auto scaled_by = [&](const std::string& type) {
    return work_of_call("aten::_scaled_mm", {{"[16, 32]", pairs}, {"[32, 8]", pairs}, {"[32]", type}}).at(0);
  };
  EXPECT_EQ(scaled_by("c10::Float8_e8m0fnu"), "1 x 1 x 16x8x64 mxfp4");
  EXPECT_EQ(scaled_by("c10::Float8_e4m3fn"), "1 x 1 x 16x8x64 nvfp4");
  EXPECT_EQ(gemm_kernel_type("bmm_Bfloat16_MxE2m1MxE4m3_Fp32_t128x16x256u2"), DataType::MxFp4);
  EXPECT_EQ(gemm_kernel_type("bmm_Bfloat16_E2m1E2m1_Fp32_t128x16x256u2"), DataType::NvFp4);
}

// A 2 x 4 x 8 x 8 image has 1,024 bytes, and six 4 x 3 x 3 filters 432. With stride 2 and padding 1 the
// result is 2 x 6 x 4 x 4: 192 elements of 36 multiply-adds each.
TEST(Shapes, AConvolutionCountsItsMultiplyAdds) {
  const std::vector<Argument> forward{bf16("[2, 4, 8, 8]"), bf16("[6, 4, 3, 3]"), no_argument(),
                                      scalar("[2, 2]"),     scalar("[1, 1]"),     scalar("[1, 1]"),
                                      scalar("False")};
  EXPECT_THAT(work_of_call("aten::_convolution", forward, {"nchwToNhwcKernel", "sm90_xmma_fprop"}),
              ElementsAre("?", "1456 384 13824 bf16"));
  EXPECT_THAT(work_of_call("aten::_convolution", forward, {"conv2d_c1_k1_nhwc"}),
              ElementsAre("1456 384 13824 fp32"));
  EXPECT_THAT(
      work_of_call("aten::_convolution",
                   {bf16("[2, 6, 4, 4]"), bf16("[6, 4, 3, 3]"), no_argument(), scalar("[2, 2]"),
                    scalar("[1, 1]"), scalar("[1, 1]"), scalar("True"), scalar("[1, 1]"), scalar("1")},
                   {"sm90_xmma_dgrad"}),
      ElementsAre("816 1024 13824 bf16"));

  std::vector<Argument> backward{bf16("[2, 6, 4, 4]"), bf16("[2, 4, 8, 8]"), bf16("[6, 4, 3, 3]")};
  backward.resize(10, no_argument());
  backward.push_back(scalar("[True, True, False]"));
  EXPECT_THAT(
      work_of_call("aten::convolution_backward", backward, {"xmma_dgrad", "xmma_wgrad", "ReduceSplitK"}),
      ElementsAre("816 1024 13824 bf16", "1408 432 13824 bf16", "part"));
  EXPECT_THAT(work_of_call("aten::convolution_backward", backward, {"nvjet_NNT", "nvjet_NTT"}),
              ElementsAre("2224 1456 27648 bf16", "part"));
}

TEST(Shapes, TheGridTellsWhichTensorAConvolutionRearranges) {
  const std::vector<Argument> forward{bf16("[2, 4, 8, 8]"), bf16("[6, 4, 3, 3]"), no_argument(),
                                      scalar("[2, 2]"), scalar("[1, 1]")};
  const auto with_tiles = [&](int tiles) {
    return work_of_call("aten::_convolution", forward, {"nchwToNhwcKernel"}, launched_as(tiles)).at(0);
  };
  EXPECT_EQ(with_tiles(2 * 1 * 2), "1024 1024");
  EXPECT_EQ(with_tiles(6 * 1 * 1), "432 432");
  EXPECT_EQ(with_tiles(2 * 1 * 1), "384 384");
  EXPECT_EQ(with_tiles(5), "?");
}

TEST(Shapes, ReductionsAndEachPassOfANorm) {
  EXPECT_THAT(work_of_call("aten::sum", {bf16("[10, 20, 5]"), scalar("[0, -1]")}), ElementsAre("2000 40"));
  EXPECT_THAT(work_of_call("aten::_softmax", {bf16("[10, 20]"), scalar("1"), scalar("True")}),
              ElementsAre("400 800"));
  EXPECT_THAT(work_of_call("aten::native_layer_norm_backward", {bf16("[10, 20]"), bf16("[10, 20]")},
                           {"layer_norm_grad_input_kernel", "GammaBetaBackward"}),
              ElementsAre("800 400", "800 0"));
  EXPECT_THAT(
      work_of_call("aten::max_pool2d_with_indices", {bf16("[1, 2, 8, 8]"), scalar("[2, 2]"), scalar("[]")}),
      ElementsAre("256 320"));
  EXPECT_THAT(
      work_of_call("aten::_fft_c2c", {{"[4, 16]", "c10::complex<float>"}}, {"regular_fft", "vector_fft"}),
      ElementsAre("512 512", "512 512"));
}

TEST(Shapes, KernelsThatOnlyKeepCountHaveNoShare) {
  EXPECT_THAT(work_of_call("aten::native_group_norm_backward", {bf16("[10, 20]"), bf16("[10, 20]")},
                           {"ComputeInternalGradients", "GammaBetaBackward"}),
              ElementsAre("800 0", "?"));
  EXPECT_THAT(work_of_call("aten::sort", {fp32("[100]")},
                           {"DeviceRadixSortHistogramKernel", "DeviceRadixSortOnesweepKernel"}),
              ElementsAre("?", "1200 1200"));
}

TEST(Shapes, AnEmbeddingTouchesOnlyItsRows) {
  const Argument table = fp32("[1000000, 16]");
  EXPECT_THAT(work_of_call("aten::index_select", {table, scalar("0"), indices("[100]")}),
              ElementsAre("7200 6400"));
  EXPECT_THAT(work_of_call("aten::_embedding_bag", {table, indices("[100]"), indices("[10]")}),
              ElementsAre("7200 1440"));
  EXPECT_THAT(
      work_of_call("aten::index", {table}, {"vectorized_gather_kernel<16, long>"}, launched_as(100, 32)),
      ElementsAre("6400 6400"));
  // 100 draws among 100 rows meet 100 (1 - 1/e) = 63.2 of them.
  EXPECT_THAT(
      work_of_call("aten::embedding_dense_backward", {bf16("[100, 5]"), indices("[100]"), scalar("100")},
                   {"cub::DeviceRadixSort", "compute_grad_weight", "sum_and_scatter"}),
      ElementsAre("?", "1800 1264", "1264 632"));
}

TEST(Shapes, AListTakesItsTypeFromTheKernel) {
  const Argument list{"[[10, 4], [60]]", "TensorList"};
  EXPECT_THAT(work_of_call("aten::cat", {list}, {"CatArrayBatchedCopy<OpaqueType<2u>, unsigned int>"}),
              ElementsAre("200 200"));
  const std::string adam =
      "multi_tensor_apply_kernel<FusedOptimizerTensorListMetadata<4>, FusedAdamMathFunctor<float, 4>>";
  EXPECT_THAT(work_of_call("aten::_fused_adamw_", {list}, {adam}), ElementsAre("1600 1200"));
  // A list of over 30 tensors is recorded as empty. 320 blocks take 65,536 floats each: 80 MiB of each list.
  EXPECT_THAT(work_of_call("aten::_fused_adamw_", {{"[]", "TensorList"}}, {adam}, launched_as(320)),
              ElementsAre("335544320 251658240"));
  EXPECT_THAT(work_of_call("aten::_fused_adamw_", {{"[]", "TensorList"}}, {adam}, launched_as(40)),
              ElementsAre("?"));
}

TEST(Shapes, ACompiledLoopTouchesEachTensorOnce) {
  EXPECT_THAT(work_of_call("triton_poi_fused_silu_0", {bf16("[10, 20]"), fp32("[10, 10]"), scalar("100")}),
              ElementsAre("400 400"));
  EXPECT_THAT(work_of_call("triton_poi_fused_add_1", {bf16("[2, 5, 10]"), bf16("[10]"), scalar("100")}),
              ElementsAre("220 200"));
  EXPECT_THAT(work_of_call("triton_red_fused_embedding_2",
                           {indices("[10]"), bf16("[30, 10]"), bf16("[10, 10]"), scalar("10"), scalar("10")}),
              ElementsAre("280 200"));
  EXPECT_THAT(work_of_call("triton_poi_fused_3", {bf16("[100]"), bf16("[100]"), scalar("100")}, {"kernel"},
                           "", R"(, "kernel_num_gb": 5e-07)"),
              ElementsAre("300 200"));
}

TEST(Shapes, ACompiledTemplateIsAProductOrAttention) {
  EXPECT_THAT(work_of_call("triton_tem_fused_addmm_0",
                           {bf16("[32]"), bf16("[2, 8, 64]"), bf16("[32, 64]"), bf16("[16, 32]")}),
              ElementsAre("1 x 1 x 16x32x64 bf16"));
  EXPECT_THAT(
      work_of_call("triton_tem_fused_bmm_1", {bf16("[3, 16, 64]"), bf16("[3, 64, 32]"), bf16("[3, 16, 32]")}),
      ElementsAre("1 x 3 x 16x32x64 bf16"));
  EXPECT_THAT(work_of_call("triton_tem_fused_convolution_2", {bf16("[100]"), bf16("[10]"), bf16("[50]")},
                           {"kernel"}, "", R"(, "kernel_flop": 9000)"),
              ElementsAre("220 100 9000 bf16"));
  const Argument heads = bf16("[1, 2, 10, 8]");
  const auto flex = [&](const std::string& mask) {
    return work_of_call("triton_tem_fused_flex_attention_3", {heads, heads, heads, {mask, "int"}, heads})
        .at(0);
  };
  EXPECT_EQ(flex("[1, 1, 1]"), "attention 6400");
  EXPECT_EQ(flex("[1, 1, 16]"), "?");
}

TEST(Shapes, EfficientAttentionHasBytesAndArithmetic) {
  const Argument heads = bf16("[1, 2, 10, 8]");
  EXPECT_THAT(
      work_of_call("aten::_scaled_dot_product_efficient_attention",
                   {heads, heads, heads, no_argument(), scalar("True"), scalar("0."), scalar("False")}),
      ElementsAre("960 320 6400 bf16"));
}

TEST(Shapes, ImpossibleArgumentsDescribeNothing) {
  for (const char* const name :
       {"aten::mm", "aten::_grouped_mm", "aten::_convolution", "aten::convolution_backward", "aten::sum",
        "aten::index_select", "aten::_embedding_bag", "aten::embedding_dense_backward", "aten::cat",
        "aten::mul", "triton_poi_0", "triton_tem_0"}) {
    for (const char* const dims : {"[]", "[0, 4]", "[-4, -4]", "[9000000000000000000, 9000000000000000000]"})
      EXPECT_THAT(work_of_call(name, {bf16(dims), bf16(dims), bf16(dims)}), ElementsAre("?")) << name << dims;
  }
}

/// Captures a product and a ReLU, and launches a graph that runs the kernels.
std::vector<std::string> work_after_capture(const std::vector<std::string>& kernels) {
  tests::KinetoText text;
  text.call("cudaStreamBeginCapture", 0, 1);
  text.range("aten::mm", 2, 10, arguments_text({bf16("[4, 8]"), bf16("[8, 16]")}));
  text.call("cuLaunchKernelEx", 3, 4);
  text.range("aten::clamp_min", 12, 20, arguments_text({bf16("[4, 16]")}));
  text.call("cudaLaunchKernel", 13, 16);
  text.call("cuLaunchKernel", 14, 15);
  text.call("cudaStreamEndCapture", 30, 31);
  const int graph = text.call("cudaGraphLaunch", 100, 105);
  double time = 100;
  for (const std::string& kernel : kernels) {
    time += 10;
    text.kernel(kernel, graph, 7, time, time + 5);
  }
  return work_in(text);
}

TEST(GraphShapes, ComeFromTheCaptureThatFits) {
  EXPECT_THAT(work_after_capture({"nvjet", "memset32", "elementwise"}),
              ElementsAre("1 x 1 x 4x16x8 bf16", "?", "128 128"));
  EXPECT_THAT(work_after_capture({"elementwise", "nvjet"}), ElementsAre("?", "?"));
  EXPECT_THAT(work_after_capture({"nvjet", "elementwise", "elementwise"}), ElementsAre("?", "?", "?"));
}

TEST(GraphShapes, ComeFromTheOnlyLikeLaunchOutside) {
  tests::KinetoText text;
  double time = 0;
  for (const auto& [rows, duration] : {std::pair(100, 100), {200, 200}, {210, 210}}) {
    time += 1000;
    text.range("aten::mm", time - 5, time + 5,
               arguments_text({bf16(fmt::format("[{}, 8]", rows)), bf16("[8, 16]")}));
    text.kernel("nvjet", text.launch(time), 7, time, time + duration, launched_as(132));
    text.kernel("splitKreduce", text.launch(time + 2), 7, time + 500, time + 505, launched_as(4));
  }
  const int graph = text.call("cudaGraphLaunch", 4000, 4005);
  time = 4000;
  for (const auto& [blocks, duration] : {std::pair(132, 105), {132, 205}, {132, 400}, {66, 100}}) {
    time += 1000;
    text.kernel("nvjet", graph, 7, time, time + duration, launched_as(blocks));
    text.kernel("splitKreduce", graph, 7, time + 500, time + 505, launched_as(4));
  }
  const std::vector<std::string> work = work_in(text);
  EXPECT_THAT(std::vector(work.begin() + 6, work.end()),
              ElementsAre("1 x 1 x 100x16x8 bf16", "part", "?", "?", "?", "?", "?", "?"));
}

}  // namespace
}  // namespace gpucast::trace
