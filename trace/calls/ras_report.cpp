#include "trace/calls/ras_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/input_file.hpp"
#include "trace/api_names.hpp"
#include "trace/calls/nccl_lines.hpp"
#include "trace/calls/plain_file.hpp"
#include "trace/kineto/event.hpp"

namespace gpucast::trace {
namespace {

/// The text speaks of ranks that it does not list, so its size is no bound on them.
constexpr std::size_t kMostRasMembers = 4'000'000;

int ras_number(std::optional<std::int64_t> number) {
  if (number >= 0 && number <= kMaxGpus) return static_cast<int>(*number);
  throw InputError("has a rank or a count of ranks that is none", "Give the report as ncclras printed it");
}

std::int64_t ras_count(std::optional<std::int64_t> number) {
  return std::clamp<std::int64_t>(number.value_or(0), 0, std::int64_t{1} << 56);
}

template <class Gpu, class Process>
std::string ras_process(Gpu gpu, Process process, std::string_view host) {
  return fmt::format("GPU {} of process {} on {}", gpu, process, host);
}

RasCommunicator ras_communicator(PlainData::Value json) {
  RasCommunicator communicator{.hash = std::string(json["hash"].text()),
                               .size = ras_number(json["size"].number())};
  const auto add = [&](PlainData::Value rank) -> RasMember& {
    RasMember& member = communicator.members[ras_number(rank["rank"].number())];
    if (const auto process = rank["pid"].number(); process > 0)
      member.process = ras_process(rank["cuda_dev"].number().value_or(0), *process, rank["host"].text());
    return member;
  };
  json["missing_ranks"].for_items([&](PlainData::Value rank) {
    // One that still answers has only left the communicator, or not joined it yet.
    if (rank["status"]["unresponsive"].number() == 1 || rank["status"]["considered_dead"].number() == 1)
      add(rank).is_missing = true;
  });
  json["ranks"].for_items([&](PlainData::Value rank) {
    constexpr std::int64_t kInProgress = 7;
    RasMember& member = add(rank);
    rank["collective_counts"].for_members([&](PlainData::Value name, PlainData::Value count) {
      if (const auto kind = named_collective(name.text())) member.counts[*kind] = ras_count(count.number());
    });
    for (const char* key : {"init_state", "async_error"}) {
      const std::int64_t code = rank["status"][key].number().value_or(0);
      if (code != 0 && code != kInProgress) member.error = fmt::format("NCCL's error {}", code);
    }
  });
  return communicator;
}

RasReport ras_of_json(std::string text) {
  // NCCL 2.28 leaves out the comma before a missing rank's status.
  constexpr std::string_view kStatus = R"("status")";
  for (std::size_t at = 1; (at = text.find(kStatus, at)) != std::string::npos; at += kStatus.size()) {
    const std::size_t before = text.find_last_not_of(" \n", at - 1);
    if (before < at - 1 && text[before] >= '0' && text[before] <= '9') text[before + 1] = ',';
  }
  RasReport report;
  read_plain_json(std::move(text), [&](PlainData::Value root) {
    root["communicators"].for_items(
        [&](PlainData::Value json) { report.communicators.push_back(ras_communicator(json)); });
  });
  return report;
}

class RasText {
 public:
  void read_line(std::string_view line) {
    std::vector<std::string> words = split(line, ' ');
    std::erase(words, "");
    if (words.empty()) return;
    if (line.starts_with("Job summary")) {
      if (part_ != Part::None) throw InputError("holds several reports", "Keep the latest");
      part_ = Part::Summary;
    } else if (contains(line, "in group  per comm")) {
      part_ = Part::Table;
    } else if (line == "Errors" || line == "Warnings") {
      part_ = Part::Findings;
    } else if (part_ == Part::Findings) {
      read_finding(line, words);
    } else if (whole_number(words[0]) && part_ == Part::Summary) {
      report_.gpus = ras_number(whole_number(words.back()));
    } else if (whole_number(words[0]) && part_ == Part::Table && words.size() > 4) {
      sizes_[words[0]] = ras_number(whole_number(words[4]));
    }
  }

  RasReport finish() && {
    if (part_ != Part::Findings) throw InputError("ends before its findings", "Run ncclras again");
    end_counts();
    return std::move(report_);
  }

 private:
  enum class Part { None, Summary, Table, Findings };
  enum class Topic { Other, Missing, Error, Counts };

  void read_finding(std::string_view line, const std::vector<std::string>& words) {
    const NcclLine fields{.text = line};
    const auto count = [&] { return ras_count(whole_number(fields.word_after("operation"))); };
    if (line.starts_with('#') && words.size() > 2) {
      begin_communicator(words);
    } else if (words.size() == 1 && !line.starts_with('=')) {
      end_counts();
      current_.reset();
    } else if (!current_) {
      return;
    } else if (contains(line, "ranks have different")) {
      end_counts();
      kind_ = named_collective(fields.word_after("different"));
      topic_ = kind_ ? Topic::Counts : Topic::Other;
    } else if (contains(line, "ranks have") && topic_ == Topic::Counts) {
      count_ = count();
      unlisted_[count_] = ras_number(whole_number(words[0]));
    } else if (const std::size_t at = line.find(" reported "); at != std::string_view::npos) {
      error_ = line.substr(at + 10, line.find(" -- ", at + 10) - at - 10);
    }
    if (!current_ || words[0] != "Rank" || topic_ == Topic::Other) return;
    RasMember& member =
        report_.communicators[*current_].members[ras_number(fields.number_after("Rank", kMaxGpus))];
    if (contains(line, " managed by "))
      member.process =
          ras_process(fields.word_after("-- GPU"), fields.word_after("managed by process"), words.back());
    if (topic_ == Topic::Missing) member.is_missing = true;
    if (topic_ == Topic::Error) member.error = quote(error_);
    if (topic_ != Topic::Counts) return;
    const bool alone = contains(line, " has ");
    member.counts[*kind_] = alone ? count() : count_;
    if (!alone) unlisted_.erase(count_);
  }

  /// "#group-index (hash) KIND". A communicator may have several findings.
  void begin_communicator(const std::vector<std::string>& words) {
    end_counts();
    const auto [known, added] = indices_.try_emplace(words[0], report_.communicators.size());
    if (added) {
      const auto size = sizes_.find(words[0].substr(1, words[0].find('-') - 1));
      if (size == sizes_.end()) throw InputError("lacks the table of communicators", "Give the whole report");
      report_.communicators.push_back(
          {.hash = words[1].substr(1, words[1].size() - 2), .size = size->second});
    }
    current_ = known->second;
    topic_ = Topic::Other;
    if (words[2] == "INCOMPLETE") topic_ = Topic::Missing;
    if (words[2] == "ERROR") topic_ = Topic::Error;
  }

  /// Only small sets of ranks are listed. The rest are known if they are one set.
  void end_counts() {
    const std::map<std::int64_t, int> sets = std::exchange(unlisted_, {});
    if (sets.empty()) return;
    RasCommunicator& communicator = report_.communicators[*current_];
    const std::int64_t most = sets.rbegin()->first;
    const auto is_behind = [&](const auto& member) {
      const auto count = member.second.counts.find(*kind_);
      return count != member.second.counts.end() && count->second < sets.begin()->first;
    };
    if (sets.size() > 1 && std::ranges::none_of(communicator.members, is_behind)) {
      throw InputError(fmt::format("does not list the {} ranks that are behind in communicator {}",
                                   sets.begin()->second, quote(communicator.hash)),
                       "Run ncclras with -f json; -v lists only ranks that are fewer than half");
    }
    members_ += static_cast<std::size_t>(communicator.size);
    if (members_ > kMostRasMembers)
      throw InputError("has over 4 million ranks in its communicators", "Check that it is the right file");
    for (int place = 0; place < communicator.size; ++place)
      communicator.members[place].counts.try_emplace(*kind_, most);
  }

  RasReport report_;
  Part part_ = Part::None;
  Topic topic_ = Topic::Other;
  std::map<std::string, int> sizes_;  ///< By the table's row.
  std::map<std::string, std::size_t> indices_;
  std::optional<std::size_t> current_;
  std::optional<CollectiveKind> kind_;
  std::map<std::int64_t, int> unlisted_;  ///< How many ranks have launched so many.
  std::int64_t count_ = 0;
  std::string error_;
  std::size_t members_ = 0;
};

}  // namespace

bool looks_like_ras_report(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored) || is_pickle(path)) return false;
  std::string head;
  InputFile(path).append_to(head);
  if (trim(head).starts_with('{')) return contains(head, R"("communicators")");
  return contains(head, "Job summary") && contains(head, "(total)") && !contains(head, kNcclInfo);
}

RasReport parse_ras_report(std::string text) {
  if (trim(text).starts_with('{')) return ras_of_json(std::move(text));
  RasText reader;
  for (const std::string& line : split(as_typed(std::move(text)), '\n')) reader.read_line(line);
  return std::move(reader).finish();
}

}  // namespace gpucast::trace
