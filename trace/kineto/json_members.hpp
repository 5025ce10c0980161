#pragma once

#include <simdjson.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "trace/kineto/event.hpp"
#include "trace/kineto/json_splitter.hpp"
#include "trace/kineto/json_value.hpp"

// Walking the JSON of Chrome's trace format, in which PyTorch's profiler and XLA's both write.
namespace gpucast::trace {

namespace json = simdjson::ondemand;

/// NaN and Infinity, which Python writes, have no type.
[[gnu::always_inline]] inline bool is(json::value& value, json::json_type type) {
  json::json_type found = json::json_type::null;
  return value.type().get(found) == simdjson::SUCCESS && found == type;
}

/// A string's content or a number's digits: profilers write the same field either way. Empty for the rest.
inline std::string_view scalar_text(json::value& value) {
  if (is(value, json::json_type::string)) return value.get_string().value();
  std::string_view token = value.raw_json_token();
  while (!token.empty() && is_json_space(token.back())) token.remove_suffix(1);
  return token == "null" || token.starts_with('{') || token.starts_with('[') ? std::string_view() : token;
}

/// Calls `visit(key, value)` for each member until it returns false. Does nothing if it is not an object.
template <class Visitor>
void while_members(json::value& object, const Visitor& visit) {
  if (!is(object, json::json_type::object)) return;
  for (auto member : object.get_object()) {
    const json::raw_json_string key = member.key().value();
    json::value value = member.value();
    if (!visit(key, value)) return;
  }
}

template <class Visitor>
void for_elements(json::value& array, const Visitor& visit) {
  if (!is(array, json::json_type::array)) return;
  for (auto element : array.get_array()) {
    json::value value = element.value();
    visit(value);
  }
}

/// Whatever is no whole number, such as a list, reads as zero.
inline std::vector<std::int64_t> parse_sizes(json::value& array) {
  std::vector<std::int64_t> sizes;
  for_elements(array,
               [&](json::value& size) { sizes.push_back(whole_number(scalar_text(size)).value_or(0)); });
  return sizes;
}

/// Keys are short and followed by the batch's padding, so the comparison stays inside the buffer.
[[gnu::always_inline]] inline bool named(json::raw_json_string key, std::string_view name) {
  return key.raw()[0] == name[0] && key.raw()[name.size()] == '"' &&
         std::memcmp(key.raw(), name.data(), name.size()) == 0;
}

template <class Event>
struct EventField {
  std::string_view key;
  std::string_view Event::* text;
};

/// Always true, so that a walk over members goes on. Inlined and unrolled, it compares with constants.
template <class Event, std::size_t Count>
[[gnu::always_inline]] inline bool store_field(const std::array<EventField<Event>, Count>& fields,
                                               json::raw_json_string key, json::value& value, Event& event) {
  std::string_view Event::* text = nullptr;
#pragma GCC unroll 32
  for (const EventField<Event>& field : fields) {
    if (named(key, field.key)) text = field.text;
  }
  if (text != nullptr) event.*text = scalar_text(value);
  return true;
}

/// Parses the batches of one file, and gives any error the line of its element.
class BatchParser {
 public:
  explicit BatchParser(std::string source) : source_(std::move(source)) {}

  template <class Visitor>
  void each_element(JsonBatch& batch, const Visitor& visit) {
    const std::size_t size = batch.json.size();
    batch.json.append(simdjson::SIMDJSON_PADDING + kLongestKnownKey, ' ');
    std::size_t index = 0;
    const auto where = [&] {
      return Location{source_, batch.lines[std::min(index, batch.lines.size() - 1)]};
    };
    try {
      json::document document = parser_.iterate(batch.json.data(), size, batch.json.size());
      for (auto element : document.get_array()) {
        json::value value = element.value();
        visit(value);
        ++index;
      }
    } catch (const simdjson::simdjson_error&) {
      throw InputError(where(), "the JSON that starts here is damaged beyond repair",
                       "Look for a missing comma, colon or quote, or export the trace again");
    } catch (const InputError& error) {
      throw InputError(where(), error.problem(), error.remedy());
    }
  }

 private:
  static constexpr std::size_t kLongestKnownKey = 64;

  std::string source_;
  json::parser parser_;
};

}  // namespace gpucast::trace
