#pragma once

#include "trace/native/file.hpp"

namespace gpucast::trace {

/// If XLA's ranges show that the program is JAX, a stream's synchronisation for each wait that it made
/// unseen.
std::vector<native::Call> supposed_xla_waits(const NativeRecords& records);

}  // namespace gpucast::trace
