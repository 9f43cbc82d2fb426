#include "execute/samples.hpp"

#include <set>

#include "base/error.hpp"
#include "base/messages/message.hpp"
#include "base/text.hpp"

namespace cltutor {
namespace {

constexpr Limits recorder_limits{.seconds = 120};

/// All later turns share a second sample.
fs::path sample_file(const fs::path& exercise_folder, const Sizes& sizes, std::uint64_t turn) {
  return exercise_folder / samples_folder / (as_option(sizes) + (turn == 0 ? "" : "-b") + ".cbor");
}

}  // namespace

Case sample_case(const Exercise& exercise, const Sizes& sizes, std::uint64_t turn) {
  const fs::path file = sample_file(exercise.folder, sizes, turn);
  if (fs::exists(file)) return {.sizes = sizes, .seed = 1, .sample_file = file};
  std::vector<std::string> options;
  std::ranges::transform(exercise.open_cases(), std::back_inserter(options), as_option);
  if (std::ranges::count(options, as_option(sizes)) != 0 || sizes == exercise.traffic_case)
    throw Error("{} is missing; fetch your task again", file.string());
  throw Error("this task comes with samples, and none has {}. Give --size one of {}.",
              describe(sizes), join(options, ", "));
}

SampleRecorder::SampleRecorder(const Builder& builder, const Exercise& exercise,
                               const Template& model)
    : model_(model), checker_(Command{.words = {builder.checker(exercise)}}, recorder_limits) {}

std::string SampleRecorder::hand_out(const Exercise& exercise, const fs::path& course) {
  const fs::path folder = course / "exercises" / exercise.lesson / exercise.id;
  for (const auto& [name, text] : model_.task(exercise.draw)) write_draft(folder / name, text);

  std::set<fs::path> written;
  std::string digests = exercise.function;
  const auto record_case = [&](const Sizes& sizes, std::uint64_t turn) {
    const fs::path file = sample_file(folder, sizes, turn);
    if (!written.insert(file).second) return;
    checker_.allow(recorder_limits);
    checker_.send(encode(Case{.sizes = sizes,
                              .seed = 1 + turn,
                              .draw = exercise.draw,
                              .sample_file = file,
                              .is_recorded = true}));
    const auto answer = checker_.receive();
    const auto* const line = std::get_if<std::string>(&answer);
    const std::optional<Message> message = line == nullptr ? std::nullopt : decode(*line);
    if (!message) {
      throw Error("{} failed for {}, with {}: {}", (model_.folder() / "check.cpp").string(),
                  describe(sizes), describe(exercise.draw),
                  checker_.output().empty() ? "it ended without a message"
                                            : excerpt(trim(checker_.output()), 10));
    }
    digests += std::get<Judged>(*message).output_digest;
  };
  for (const Sizes& sizes : exercise.open_cases()) record_case(sizes, 0);
  record_case(exercise.traffic_case, 0);
  // The proof that the device did the work needs inputs that the program has not seen.
  record_case(exercise.large_case, 1);
  return digest(digests);
}

}  // namespace cltutor
