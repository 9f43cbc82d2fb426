#include "execute/subject.hpp"

#include "base/text.hpp"
#include "execute/run/line_table.hpp"
#include "execute/samples.hpp"
#include "execute/seeds.hpp"
#include "verdict/second_looks.hpp"

namespace cltutor {

Evidence Subject::setting() const {
  Evidence evidence{.seed = options.seed,
                    .device = options.device,
                    .profile = profile(),
                    .asked = options.stages,
                    .simulator_problem = builder.kit().simulator_problem(),
                    .device_lacks = device_lacks(),
                    .sources = submission.files};
  for (const char* const name : {host_file, kernel_file}) {
    const std::string skeleton = read_source(exercise.folder / name);
    if (submission.files.at(name) == skeleton && !contains(skeleton, "BEGIN YOUR CODE"))
      evidence.given_files.insert(name);
  }
  return evidence;
}

std::string Subject::device_lacks() const {
  std::vector<std::string> names;
  for (const Feature each : exercise.required) {
    if (!has_feature(options.device.features, each)) names.push_back(name_in(feature_names, each));
  }
  return join(names, ", ");
}

RunnerOptions Subject::on_device() const {
  if (!device_lacks().empty()) {
    RunnerOptions instead = in_simulator({.device_class = exercise.simulate_as});
    instead.limits.shared.gives_way = false;
    return instead;
  }
  return {.command = {runner},
          .setup = {.features = exercise.required,
                    .device = options.device.index,
                    .build_program = exercise.builds_program,
                    .unoptimised = unoptimised},
          .limits = {.shared = {.first_bytes = &device_bytes}},
          .sandbox = options.sandbox};
}

RunnerOptions Subject::in_simulator(const Persona& persona) const {
  return {.command = {runner},
          .setup = {.simulator = builder.kit().kernel_compiler(),
                    .persona = persona,
                    .profile = profile(),
                    .features = exercise.required,
                    .build_program = exercise.builds_program},
          .limits = {.shared = {.first_bytes = &device_bytes, .gives_way = true}},
          .sandbox = options.sandbox};
}

std::unique_ptr<Session> Subject::open(RunnerOptions runner_options) const {
  return std::make_unique<Session>(builder.kit(), checker, submission, std::move(runner_options));
}

RunnerOptions Subject::timed_on_device() const {
  RunnerOptions timed = on_device();
  timed.setup.profiling = true;
  return timed;
}

Case Subject::make_case(const Sizes& sizes, std::uint64_t turn) const {
  if (exercise.has_samples) return sample_case(exercise, sizes, turn);
  return {.sizes = sizes,
          .seed = seed_of_case(options.seed, exercise.id + ' ' + as_option(sizes), turn),
          .tolerance_share = options.tolerance_share,
          .draw = exercise.draw};
}

void Subject::tell_early(Findings findings) const {
  if (options.on_first_error) options.on_first_error(finished(std::move(findings)).front());
}

void Subject::tell_stage(Stage stage, const StageResult& result) const {
  if (options.on_stage && wants(stage) && result.status == Status::pass)
    options.on_stage(stage, finished(result.findings));
}

Findings Subject::finished(Findings findings) const {
  add_second_looks(findings, setting());
  std::set<std::uint64_t> frames;
  for (Finding& each : findings)
    for_each_place(
        each, [&](const Place& place) { frames.insert(place.frames.begin(), place.frames.end()); });
  LineTable lines;
  look_up(frames, runner, options.sandbox, lines);
  return distil(std::move(findings), lines);
}

Sizes shrunk(Sizes sizes, const std::string& name) {
  std::ranges::find(sizes, name, &Size::name)->value /= growth_factor;
  return sizes;
}

}  // namespace cltutor
