#pragma once

#include "core/settings/configs.hpp"
#include "validation/fit/site/calibrate.hpp"

namespace gpucast::validation {

/// A system file that extends another with a site's calibration.
class SystemFile {
 public:
  /// `original` and `overrides` are as load_system() takes them.
  SystemFile(const Configs& configs, const std::string& original, const std::vector<std::string>& overrides,
             std::filesystem::path path);

  /// What makes it extend the original, for a caller that adds keys of its own.
  const Setting& base() const { return root_; }

  /// `sources` are the files that were fitted.
  void write(const SiteCalibration& calibration, const std::vector<std::string>& sources) const;

 private:
  std::string reference(const Configs& configs, const std::string& folder, const std::string& name) const;
  Setting carried_over(const Configs& configs, const std::string& assignment) const;

  std::filesystem::path path_;
  Setting root_;
};

/// The comment that opens a calibrated file. `what` is such as "12 rows".
std::string written_from(const std::string& what, const std::vector<std::string>& sources);

}  // namespace gpucast::validation
