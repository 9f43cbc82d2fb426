#include "verdict/schedule.hpp"

#include <cltutor/catch.hpp>

#include <random>

namespace cltutor {

TEST_CASE("commands overlap unless a wait, a queue or the bus orders them") {
  const auto queued = [](std::size_t id, Role role, std::size_t queue,
                         std::vector<std::size_t> follows) {
    return CommandQueued{
        .id = id, .role = role, .queue = queue, .follows = std::move(follows), .bytes = 1 << 20};
  };
  const std::vector<ScheduledCommand> all = model_schedule(
      {queued(1, Role::upload, 70, {}), queued(2, Role::download, 90, {}),
       queued(3, Role::upload, 80, {}), queued(4, Role::kernel, 90, {1, 2}),
       Launch{.kernel = "add", .number = 1}, CommandRan{1}, CommandRan{2}, CommandRan{3},
       CommandRan{4}, queued(5, Role::download, 60, {}), CommandRan{5}},
      {});
  CHECK(all[1].start < all[0].end);
  CHECK(all[2].start == all[0].end);
  CHECK(all[3].start == std::max(all[0].end, all[1].end));
  CHECK(all[3].kernel == "add");
  CHECK(all[3].queued.queue == 1);
  CHECK(all[4].start == all[2].end);
  CHECK(all[2].is_waited_for);
}

TEST_CASE("a queue that the simulator runs later still fills the gaps of the bus") {
  Trace trace;
  for (std::size_t id = 1; id <= 8; ++id) {
    trace.emplace_back(CommandQueued{.id = id,
                                     .role = id % 2 == 1 ? Role::upload : Role::download,
                                     .queue = (id - 1) / 4,
                                     .follows = {id == 5 ? 0 : id - 1},
                                     .bytes = id % 2 == 1 ? 1000U : 1U << 20});
  }
  for (std::size_t id = 1; id <= 8; ++id) trace.emplace_back(CommandRan{id});
  const std::vector<ScheduledCommand> all = model_schedule(trace, {});
  CHECK(all[4].start == all[0].end);
  CHECK(all[5].start == all[3].end);
}

TEST_CASE("no command is drawn before one that it follows, or that the host has waited for") {
  std::mt19937 random(1);
  Trace trace;
  std::vector<std::size_t> done_before{0};
  for (std::size_t id = 1, done = 0; id <= 300; ++id) {
    trace.emplace_back(CommandQueued{.id = id,
                                     .role = static_cast<Role>(random() % role_names.size()),
                                     .queue = random() % 3,
                                     .follows = {random() % id},
                                     .bytes = random() % 999'999});
    done_before.push_back(done);
    for (const std::size_t goal = random() % 4 == 0 ? id : 0; done < goal;)
      trace.emplace_back(CommandRan{++done});
  }
  const std::vector<ScheduledCommand> all = model_schedule(trace, {});
  for (const ScheduledCommand& each : all) {
    for (const ScheduledCommand& other : all) {
      if (other.queued.id == each.queued.follows[0] ||
          other.queued.id <= done_before[each.queued.id])
        REQUIRE(other.end <= each.start);
    }
  }
}

}  // namespace cltutor
