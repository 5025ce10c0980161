#include "validation/fit/site/system_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/output_file.hpp"
#include "core/settings/yaml_text.hpp"
#include "core/text.hpp"

namespace gpucast::validation {
namespace {

std::optional<std::string> shipped_name(const Configs& configs, const std::string& folder,
                                        const std::string& name) {
  for (const std::string& candidate : configs.names(folder)) {
    if (fold(candidate) == fold(name)) return candidate;
  }
  return std::nullopt;
}

std::string header_comment(const SiteCalibration& calibration, const std::vector<std::string>& sources) {
  std::string text = written_from(count_of(calibration.all.rows, "row"), sources);
  text += fmt::format("# Mean error on held-out rows: {:.1f}% before the fit, {:.1f}% after.\n",
                      100 * calibration.all.before, 100 * calibration.all.after);
  if (!calibration.all.improved()) text += "# The fit was no better, so no parameter is changed.\n";
  return text;
}

}  // namespace

std::string written_from(const std::string& what, const std::vector<std::string>& sources) {
  std::string text = "# Written by `gpucast calibrate` from " + what + " of:\n";
  for (const std::string& source : sources) text += "#   " + printable(source) + "\n";
  return text;
}

SystemFile::SystemFile(const Configs& configs, const std::string& original,
                       const std::vector<std::string>& overrides, std::filesystem::path path)
    : path_(std::move(path)) {
  assign_scalar(root_["format"], "1");
  assign_scalar(root_["extends"], reference(configs, "systems", original));
  for (const std::string& assignment : overrides) merge(root_, carried_over(configs, assignment));
}

/// A shipped name, or a path that leads from the new file to where `name` leads from here.
std::string SystemFile::reference(const Configs& configs, const std::string& folder,
                                  const std::string& name) const {
  namespace fs = std::filesystem;
  if (const auto shipped = shipped_name(configs, folder, name)) return *shipped;
  const fs::path target = fs::absolute(name);
  std::error_code failure;
  const fs::path way = fs::relative(target.parent_path(), fs::absolute(path_).parent_path(), failure);
  return (failure ? target : way / target.filename()).string();
}

/// A part that is only named becomes a map that extends the name, so that more keys can join it.
Setting SystemFile::carried_over(const Configs& configs, const std::string& assignment) const {
  const auto rebase = [&](Setting* part, const std::string& folder) {
    if (part == nullptr) return;
    if (part->kind == Setting::Kind::Scalar) {
      part->kind = Setting::Kind::Map;
      assign_scalar((*part)["extends"], part->text);
    }
    if (Setting* base = part->find("extends")) {
      base->text = reference(configs, folder, base->text);
      part->complete = true;
    }
  };
  Setting overlay = parse_override(assignment);
  if (Setting* node = overlay.find("node")) rebase(node->find("gpu"), "gpus");
  if (Setting* calibration = overlay.find("calibration")) {
    for (Setting& part : calibration->children) rebase(&part, "calibration/" + fold(part.key));
  }
  Setting* software = overlay.find("software");
  if (Setting* stacks = software == nullptr ? nullptr : software->find("stacks")) {
    for (Setting& stack : stacks->children) rebase(&stack, "stacks");
  }
  return overlay;
}

void SystemFile::write(const SiteCalibration& calibration, const std::vector<std::string>& sources) const {
  Setting root = root_;
  YamlComments comments;
  if (const std::optional<NcclGuess>& guess = calibration.guess) {
    assign_scalar(root["software"]["nccl_env"][guess->variable], guess->value);
    comments["software.nccl_env." + guess->variable] = "a guess: the rows fit better with it";
  }
  for (const FittedParameter& parameter : calibration.moved) {
    assign_scalar(root["calibration"][parameter.part][parameter.name], parameter.after);
    const std::string note = parameter.determined ? "" : "; the rows do not determine it";
    comments["calibration." + parameter.part + "." + parameter.name] =
        "was " + parameter.before + (parameter.touched ? note : "; follows related parameters");
  }
  for (const auto& [part, evidence] : calibration.evidence)
    merge(root["calibration"][part]["evidence"], model::to_setting(evidence));
  write_file(path_, header_comment(calibration, sources) + yaml_text(root, comments));
}

}  // namespace gpucast::validation
