#include "classroom/grading/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/settings.hpp"

namespace cltutor {
namespace {

using Words = std::vector<std::string>;

/// A task may be lost with its node, or run into the time limit.
constexpr int slurm_rounds = 2;

std::string ask_slurm(const Words& words) {
  if (!find_program(words.front())) {
    throw Error("`{}` is not here. Run --on slurm on a cluster's login node, or leave it out.",
                words.front());
  }
  const ToolResult result = run_tool({.words = words});
  if (!result.succeeded())
    throw Error("{} failed: {}", words.front(), excerpt(trim(result.output), 5));
  return result.output;
}

/// The value of --clusters or -M among the options, or else of the variable that sbatch reads.
std::string clusters_in(const Words& options) {
  std::string clusters = environment("SBATCH_CLUSTERS");
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string& option = options[i];
    const std::string name = option.substr(0, option.find('='));
    const std::size_t length = name == "--clusters" || name == "--cluster" ? name.size() + 1
                               : option.starts_with("-M")                  ? 2
                                                                           : 0;
    if (length == 0) continue;
    const bool is_apart = option.size() <= length && i + 1 < options.size();
    clusters = is_apart ? options[i + 1] : option.substr(std::min(length, option.size()));
  }
  return trim(clusters);
}

Words on_clusters(Words words, const std::string& clusters) {
  if (!clusters.empty()) words.insert(words.begin() + 1, "--clusters=" + clusters);
  return words;
}

/// Where the last array went.
fs::path clusters_file(const Store& store) {
  return store.root() / "slurm/clusters";
}

/// The name finds a class's tasks again, even if we were killed before we learnt their number.
Words own_tasks(const char* program, const Store& store) {
  // The user's own filters would hide them.
  for (const char* const variable :
       {"SQUEUE_ACCOUNT", "SQUEUE_LICENSES", "SQUEUE_PARTITION", "SQUEUE_QOS", "SQUEUE_STATES",
        "SCANCEL_ACCOUNT", "SCANCEL_PARTITION", "SCANCEL_QOS", "SCANCEL_STATE"}) {
    unsetenv(variable);
  }
  return on_clusters({program, "--name=cltutor-" + digest(store.root().string()),
                      "--user=" + std::to_string(getuid())},
                     fs::exists(clusters_file(store)) ? read_file(clusters_file(store)) : "");
}

bool has_tasks(const Store& store) {
  Words words = own_tasks("squeue", store);
  words.insert(words.end(), {"--all", "--noheader", "--format=task %i"});
  // It also prints the name of each cluster, and warnings.
  return std::ranges::any_of(lines_of(ask_slurm(words)),
                             [](const std::string& line) { return line.starts_with("task "); });
}

void wait_for_tasks(const Store& store, const std::function<void()>& look) {
  constexpr int max_silences = 30;
  int silences = 0;
  for (int turn = 0;; ++turn) {
    try {
      if (!has_tasks(store)) return look();
      silences = 0;
    } catch (const Error&) {  // A busy controller does not always answer.
      if (++silences == max_silences) throw;
    }
    look();
    // Up to ten seconds, to spare the controller.
    for (int tenth = 0; tenth < std::min(10 + turn, 100); ++tenth) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      throw_if_interrupted();
    }
  }
}

/// Indices start at 0 and must stay below MaxArraySize, which is 0 where there are no arrays.
std::size_t array_limit(const std::string& clusters) {
  // scontrol takes a single cluster.
  const std::string first = clusters == "all" ? "" : split(clusters, ',').front();
  for (const std::string& line :
       lines_of(ask_slurm(on_clusters({"scontrol", "show", "config"}, first)))) {
    if (line.starts_with("MaxArraySize")) return std::stoul(line.substr(line.find('=') + 1));
  }
  return 0;
}

OrderedJson plan_json(const fs::path& course, const Terms& terms, std::span<const Job> jobs,
                      std::size_t per_task) {
  OrderedJson plan{{"course", course.string()},
                   {"assignment", terms.assignment},
                   {"seed", terms.seed},
                   {"device", terms.device},
                   {"kit", terms.kit},
                   {"hidden", terms.hidden},
                   {"no_sandbox", terms.no_sandbox}};
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    plan["tasks"][i / per_task].push_back(
        Words{jobs[i].hand_in, jobs[i].exercise, jobs[i].key, jobs[i].owner});
  }
  return plan;
}

std::string end_of_newest_log(const fs::path& folder) {
  std::vector<fs::path> logs = files_below(folder);
  std::erase_if(logs, [](const fs::path& file) { return file.extension() != ".log"; });
  if (logs.empty()) return "No task left a log. Can the nodes write to " + folder.string() + "?";
  const fs::path log =
      std::ranges::max(logs, {}, [](const fs::path& file) { return fs::last_write_time(file); });
  const Words lines = lines_of(read_file(log));
  return fmt::format("{} ends:\n{}", log.string(),
                     join(std::span(lines).last(std::min<std::size_t>(5, lines.size())), "\n"));
}

}  // namespace

Words with_gpu_request(Words options, const std::string& device) {
  const bool has_request = std::ranges::any_of(options, [](const std::string& option) {
    return option.starts_with("--gres") || option.starts_with("--gpus") || option.starts_with("-G");
  });
  const std::string wanted = lower_case(device);
  if (has_request || wanted == "cpu") return options;
  const Words sinfo =
      on_clusters({"sinfo", "--all", "--noheader", "--format=has %G"}, clusters_in(options));
  const auto has_gpus = [](const std::string& line) {
    return line.starts_with("has ") && contains(line, "gpu");
  };
  if (wanted == "gpu" || std::ranges::any_of(lines_of(ask_slurm(sinfo)), has_gpus)) {
    options.insert(options.begin(), "--gres=gpu:1");
  }
  return options;
}

void wait_for_earlier_tasks(const Store& store, const Listener& listener) {
  if (!store.is_unfinished() || !fs::exists(store.root() / "slurm") || !find_program("squeue") ||
      !has_tasks(store))
    return;
  listener.say("Waiting for the tasks that the last run left in Slurm's queue.");
  wait_for_tasks(store, [] {});
}

void grade_on_slurm(const fs::path& course, const Store& store, const Terms& terms,
                    std::vector<Job> jobs, const SlurmOptions& slurm, const Listener& listener) {
  if (jobs.empty()) return;
  const fs::path folder = store.root() / "slurm";
  const std::string clusters = clusters_in(slurm.options);
  const std::size_t limit = array_limit(clusters);
  write_file(clusters_file(store), clusters);
  write_file(folder / "settings.toml", terms.settings);
  const Words options = with_gpu_request(slurm.options, terms.device);

  const auto run_array = [&](std::span<const Job> part) {
    const fs::path plan = folder / "plan.json";
    write_file(plan, json_text(plan_json(course, terms, part, slurm.per_task)));
    const std::size_t tasks = (part.size() + slurm.per_task - 1) / slurm.per_task;
    Words words{"sbatch", "--parsable", "--ntasks=1", "--open-mode=append"};
    words.insert(words.end(), options.begin(), options.end());
    if (limit > 0)
      words.push_back(fmt::format("--array=0-{}{}", tasks - 1,
                                  slurm.at_once > 0 ? fmt::format("%{}", slurm.at_once) : ""));
    words.insert(words.end(), {"--job-name=cltutor-" + digest(store.root().string()),
                               "--chdir=" + folder.string(), "--output=%A_%a.log",
                               fmt::format("--wrap=exec {} grade-task {}",
                                           shell_quote(fs::read_symlink("/proc/self/exe").string()),
                                           shell_quote(plan.string()))});
    listener.say(fmt::format("Slurm job {} has {}.",
                             split(lines_of(ask_slurm(words)).back(), ';').front(),
                             counted(tasks, "task")));
    std::vector<Job> awaited(part.begin(), part.end());
    wait_for_tasks(store, [&] {
      for (auto done =
               std::erase_if(awaited, [&](const Job& job) { return store.has_result(job); });
           done > 0; --done)
        listener.on_result();
    });
    return awaited;
  };

  try {
    for (int round = 0; round < slurm_rounds && !jobs.empty(); ++round) {
      std::vector<Job> open;
      // One array at a time, since each of its tasks counts against the user's limit on jobs.
      for (std::span<const Job> left = jobs; !left.empty();) {
        const std::size_t count =
            std::min(left.size(), std::max<std::size_t>(limit, 1) * slurm.per_task);
        std::ranges::copy(run_array(left.first(count)), std::back_inserter(open));
        left = left.subspan(count);
      }
      jobs = std::move(open);
    }
  } catch (const Interrupted&) {
    // No child of ours starts after Ctrl-C, but a shell does.
    std::string cancel;
    for (const std::string& word : own_tasks("scancel", store)) cancel += shell_quote(word) + ' ';
    [[maybe_unused]] const int status = std::system(cancel.c_str());
    throw;
  }
  if (jobs.empty()) return;
  throw Error("Slurm's tasks ended without a result for {}. Run this again once that is mended. {}",
              counted(jobs.size(), "submission"), end_of_newest_log(folder));
}

void run_slurm_task(const Kit& kit, const fs::path& plan_file, const Listener& listener) {
  const OrderedJson plan = OrderedJson::parse(read_file(plan_file));
  const Terms terms{.assignment = plan.at("assignment"),
                    .seed = plan.at("seed"),

                    .device = plan.at("device"),
                    .kit = plan.at("kit"),
                    .hidden = plan.at("hidden"),
                    .no_sandbox = plan.at("no_sandbox")};
  if (terms.kit != kit_version(kit))
    throw Error("cltutor has been built anew since this task was queued");
  const Store store(plan_file.parent_path().parent_path());
  std::vector<Job> jobs;
  for (const OrderedJson& each :
       plan.at("tasks").at(std::atoi(environment("SLURM_ARRAY_TASK_ID").c_str()))) {
    Job job{each.at(0), each.at(1), each.at(2), each.at(3)};
    if (!store.result(job)) jobs.push_back(std::move(job));
  }
  const Course course = terms.assignment.empty() ? Course(plan.at("course").get<std::string>())
                                                 : TaskSet::read(terms.assignment).any_course();
  Settings settings = read_settings(plan_file.parent_path() / "settings.toml", course);
  settings.assignment = terms.assignment;
  const Tasks tasks(course, std::move(settings));
  const int cores = std::atoi(environment("SLURM_CPUS_ON_NODE").c_str());
  grade_here(kit, tasks, store, terms, jobs, std::clamp<std::size_t>(cores, 1, os::usable_cores()),
             listener);
}

}  // namespace cltutor
