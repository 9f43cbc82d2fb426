#include "children/checker/samples.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <deque>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "children/checker/current_case.hpp"

namespace cltutor::check {
namespace {

using SampleJson = nlohmann::json;

constexpr int sample_format = 1;
constexpr std::size_t max_sample_bytes = 16 << 20;
constexpr auto element_names =
    std::to_array<std::string_view>({"char", "uchar", "int", "uint", "ulong", "float", "double"});

struct Recording {
  SampleJson calls = SampleJson::array();
  std::vector<const std::byte*> outputs;  ///< For each argument of the last call.
  std::size_t comparisons = 0;
};

Recording& recording() {
  static Recording current;
  return current;
}

SampleJson binary_of(std::span<const std::byte> bytes) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return SampleJson::binary({first, first + bytes.size()});
}

std::span<const std::byte> bytes_in(const SampleJson& binary) {
  return std::as_bytes(std::span(binary.get_binary()));
}

Element element_named(const std::string& name) {
  const auto* const found = std::ranges::find(element_names, name);
  if (found == element_names.end()) throw Error("it has an unknown type");
  return static_cast<Element>(found - element_names.begin());
}

bool replay_call(Trial& trial, const SampleJson& call, std::deque<std::vector<std::byte>>& arrays) {
  std::vector<Passed> arguments;
  for (const SampleJson& each : call.at("arguments")) {
    const std::size_t bytes = each.at("output_bytes");
    if (bytes > max_sample_bytes) throw Error("an output is too large");
    arguments.push_back({.name = each.at("name"),
                         .element = element_named(each.at("type")),
                         .sent = bytes_in(each.at("input")),
                         .received = arrays.emplace_back(bytes),
                         .is_value = each.at("is_value")});
  }
  trial.call(arguments);
  bool all_agree = true;
  for (const SampleJson& each : call.at("comparisons")) {
    const Passed& output = arguments.at(each.at("argument"));
    const std::span<const std::byte> stored = bytes_in(each.at("tolerances"));
    std::vector<double> tolerances(stored.size() / sizeof(double));
    std::ranges::copy(stored.first(tolerances.size() * sizeof(double)),
                      std::as_writable_bytes(std::span(tolerances)).begin());
    all_agree &= agrees({.element = output.element,
                         .actual = output.received,
                         .expected = bytes_in(each.at("expected")),
                         .tolerance = each.at("tolerance"),
                         .columns = each.at("columns"),
                         .tolerances = tolerances});
  }
  return all_agree;
}

}  // namespace

void record_call(std::span<const Passed> arguments) {
  SampleJson& call = recording().calls.emplace_back(
      SampleJson{{"arguments", SampleJson::array()}, {"comparisons", SampleJson::array()}});
  recording().outputs.clear();
  for (const Passed& each : arguments) {
    call["arguments"].push_back({{"name", each.name},
                                 {"type", name_in(element_names, each.element)},
                                 {"is_value", each.is_value},
                                 {"input", binary_of(each.sent)},
                                 {"output_bytes", each.received.size()}});
    recording().outputs.push_back(each.received.data());
  }
}

void record_comparison(const Comparison& comparison) {
  Recording& current = recording();
  const auto output = std::ranges::find(current.outputs, comparison.actual.data());
  if (output == current.outputs.end())
    throw Error("a template's check can match only the outputs of its last call, as they are");
  if (comparison.actual.size() != comparison.expected.size())
    throw Error("the output and its reference differ in length");
  current.calls.back()["comparisons"].push_back(
      {{"argument", output - current.outputs.begin()},
       {"expected", binary_of(comparison.expected)},
       {"tolerance", comparison.tolerance},
       {"tolerances", binary_of(std::as_bytes(comparison.tolerances))},
       {"columns", comparison.columns}});
  ++current.comparisons;
}

std::string finish_sample(const Case& given, std::size_t assertions) {
  const Recording done = std::exchange(recording(), {});
  if (assertions != done.comparisons || assertions == 0) {
    throw Error(
        "a template's check needs a CHECK_THAT(output, Matches(expected)), and can have no other "
        "kind of assertion, since students get only samples of it");
  }
  std::string content;
  SampleJson::to_cbor({{"format", sample_format}, {"calls", done.calls}}, content);
  if (content.size() > max_sample_bytes)
    throw Error("a sample is past the limit of 16 MiB; make the case smaller");
  write_draft(given.sample_file, content);
  return digest(content);
}

bool replay_sample() {
  const std::string& file = current_case().given.sample_file;
  // What explains a wrong answer points into these.
  static std::deque<std::vector<std::byte>> arrays;
  arrays.clear();
  try {
    if (fs::file_size(file) > max_sample_bytes) throw Error("it is too large");
    const SampleJson sample = SampleJson::from_cbor(read_file(file));
    if (sample.at("format") > sample_format) throw Error("it is from a newer cltutor");
    Trial trial;
    bool all_agree = true;
    for (const SampleJson& call : sample.at("calls")) all_agree &= replay_call(trial, call, arrays);
    return all_agree;
  } catch (const std::exception& error) {
    throw Error("{} cannot be read; fetch your task again. ({})", file, error.what());
  }
}

}  // namespace cltutor::check
