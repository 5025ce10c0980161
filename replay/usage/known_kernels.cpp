#include "replay/usage/known_kernels.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "core/input_file.hpp"

namespace gpucast::replay {

KnownKernels read_known_kernels(const Configs& configs) {
  constexpr std::string_view kNameLine = "kernel ";
  const std::filesystem::path path = configs.root() / "calibration/usage/kernels.txt";
  const auto refuse = [&](int line) {
    throw InputError({path.string(), line}, "the table of known kernels is damaged", "Restore the file");
  };
  KnownKernels known;
  std::map<std::string, std::size_t> gpus;
  std::istringstream words;
  int number = 0;
  for (const std::string& line : split(read_text_file(path, mebibytes(16)), '\n')) {
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with(kNameLine)) {
      known.names.push_back(line.substr(kNameLine.size()));
      continue;
    }
    std::string program;
    std::string gpu;
    double time_us = 0;
    KnownLaunch launch;
    words.clear();
    words.str(line);
    words >> program >> gpu >> launch.geometry.blocks >> launch.geometry.threads >>
        launch.geometry.shared_bytes >> time_us >> launch.usage.memory >> launch.usage.tensor >>
        launch.usage.issue;
    const auto [least, most] = std::minmax({launch.usage.memory, launch.usage.tensor, launch.usage.issue});
    if (!words || known.names.empty() || time_us <= 0 || least < 0 || most > 1) refuse(number);
    launch.name = known.names.size() - 1;
    launch.time = microseconds(time_us);
    launch.gpu = gpus.try_emplace(gpu, gpus.size()).first->second;
    if (launch.gpu == known.gpus.size()) known.gpus.push_back(topology::read_gpu(configs.load("gpus", gpu)));
    known.launches.push_back(launch);
  }
  if (known.launches.empty()) refuse(number);
  return known;
}

}  // namespace gpucast::replay
