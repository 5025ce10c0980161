#include "tracer/inject/activity_records.hpp"

#include <array>
#include <string>

#include "trace/copy_name.hpp"
#include "tracer/inject/recorder.hpp"

namespace gpucast::tracer {
namespace {

using native::WorkKind;

/// CUPTI's later versions of these records only add fields at the end.
template <class Record>
const Record& as(const CUpti_Activity& record) {
  return reinterpret_cast<const Record&>(record);
}

template <class Record>
native::Work common_work(const Record& record, WorkKind kind, native::TextId name) {
  const bool finished = record.start != 0 && record.end >= record.start;
  return {.time = finished ? record.start : 0,
          .duration = finished ? record.end - record.start : 0,
          .kind = kind,
          .name = name,
          .device = record.deviceId,
          .stream = record.streamId,
          .correlation = record.correlationId,
          .node = record.graphNodeId};
}

}  // namespace

std::optional<native::Work> to_work(const CUpti_Activity& record, Journal& journal) {
  const auto sized = [&](const auto& source, WorkKind kind, std::string_view name) {
    native::Work work = common_work(source, kind, journal.text(name));
    work.bytes = source.bytes;
    return work;
  };
  switch (record.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: {
      const auto& kernel = as<CUpti_ActivityKernel9>(record);
      native::Work work =
          common_work(kernel, WorkKind::Kernel, journal.text(kernel.name == nullptr ? "" : kernel.name));
      work.blocks = static_cast<native::Field>(kernel.gridX) * kernel.gridY * kernel.gridZ;
      work.threads = static_cast<native::Field>(kernel.blockX) * kernel.blockY * kernel.blockZ;
      work.shared_bytes = static_cast<native::Field>(kernel.staticSharedMemory) + kernel.dynamicSharedMemory;
      return work;
    }
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return sized(as<CUpti_ActivityMemset4>(record), WorkKind::Memset, "Memset (Device)");
    case CUPTI_ACTIVITY_KIND_MEMCPY: {
      const auto& copy = as<CUpti_ActivityMemcpy5>(record);
      const bool pageable = copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
      return sized(copy, pageable ? WorkKind::CopyToPageable : WorkKind::Copy,
                   trace::copy_name(copy.copyKind, copy.srcKind, copy.dstKind));
    }
    case CUPTI_ACTIVITY_KIND_MEMCPY2: {
      const auto& copy = as<CUpti_ActivityMemcpyPtoP4>(record);
      return sized(copy, WorkKind::Copy, trace::copy_name(copy.copyKind, copy.srcKind, copy.dstKind));
    }
    default: return std::nullopt;
  }
}

void write_activity(const CUpti_Activity& record, Journal& journal) {
  if (const auto work = to_work(record, journal)) {
    journal.write(*work);
  } else if (record.kind == CUPTI_ACTIVITY_KIND_DEVICE) {
    const auto& device = as<CUpti_ActivityDevice4>(record);
    journal.write(native::Device{now(), device.id, journal.text(device.name == nullptr ? "" : device.name),
                                 device.numMultiprocessors, device.globalMemorySize});
  }
}

}  // namespace gpucast::tracer
