#include <cltutor/catch.hpp>
#include <nlohmann/json.hpp>

#include <cmath>

#include "render/html.hpp"
#include "render/json.hpp"
#include "render/terminal.hpp"
#include "verdict/decide.hpp"

using namespace cltutor;

namespace {

/// One launch, whose cost is 5 µs and as many more as asked for.
Outcome costing(double microseconds) {
  const LaunchTraffic traffic{.launch = {.kernel = "work"},
                              .working_groups = 4,
                              .working_items = 4096,
                              .warp_instructions = microseconds * 1700 * 4 * 4};
  return {
      .simulated = true, .trace = {traffic}, .returned = Returned{}, .judged = {.passed = true}};
}

struct Scored {
  Exercise exercise{.id = "work",
                    .points = 100,
                    .stages = {Stage::build, Stage::traffic},
                    .on_device = false,
                    .project = Project{.slow_seconds = 805e-6, .fast_seconds = 105e-6}};
  Evidence evidence{.profile = project_profile(),
                    .traffic = costing(1),
                    .replays = {{costing(300), costing(300)}}};

  Scored() { evidence.traffic->trace.emplace_back(Plan{}); }
  [[nodiscard]] Report report() const { return decide(exercise, evidence); }
  double points_at(double known, double seeded) {
    evidence.replays = {costing(known), costing(seeded)};
    return report().points;
  }
};

}  // namespace

// If this fails, scores have changed. Raise `cost_model_version`, and add its figure to the list.
TEST_CASE("the cost model gives what its version has always given") {
  const std::map<int, double> microseconds_by_version{{1, 148.20364}};
  const auto line = [](Space space, Access access) {
    return LineTraffic{.space = space,
                       .access = access,
                       .requests = 3000,
                       .bytes = 400'000,
                       .sectors = 17'000,
                       .passes = 5000,
                       .addresses = 7000,
                       .collisions = 11'000};
  };
  LaunchTraffic full{.launch = {.kernel = "full", .global = {8192, 1, 1}, .local = {64, 1, 1}},
                     .working_groups = 128,
                     .working_items = 8192,
                     .spills = {{.bytes = 48}},
                     .warp_instructions = 90'000,
                     .distinct_bytes_loaded = 100'000,
                     .busiest_atomic = 1300};
  for (const Space space : {Space::global, Space::constant, Space::local}) {
    for (const Access access : {Access::load, Access::store, Access::atomic})
      full.lines.push_back(line(space, access));
  }
  LaunchTraffic thin = full;
  thin.working_items = 700;
  Trace trace{full, thin};
  using enum Transfer::Kind;
  for (const Transfer::Kind kind : {write, write, fill, copy, read})
    trace.emplace_back(Transfer{.kind = kind, .bytes = 100'000});
  const double microseconds = cost_of(trace, project_profile()).total.seconds * 1e6;
  CAPTURE(microseconds);
  CHECK(std::abs(microseconds - microseconds_by_version.at(cost_model_version)) < 1e-4);
}

TEST_CASE_METHOD(Scored, "points rise smoothly from the slow cost to the fast one") {
  double before = points_at(900, 900);
  CHECK(before == 0);
  CHECK(report().findings.at(0).code == Code::too_slow);
  for (int step = 0; step < 220; ++step) {
    const double cost = 795 * std::pow(0.99, step);
    const double points = points_at(cost, cost);
    CHECK((points > before || points == 100));
    CHECK(points - before < 0.5);
    before = points;
  }
  CHECK(before == 100);
  CHECK(std::abs(points_at(285.7, 285.7) - 50) < 0.05);  // 290.7 is the geometric mean.
}

TEST_CASE_METHOD(Scored, "a cost that is low only on the known input does not count") {
  const double honest = points_at(300, 300);
  CHECK(points_at(300, 305) == honest);
  CHECK(points_at(300, 200) == honest);
  CHECK(points_at(1, 300) < honest + 1);
}

TEST_CASE_METHOD(Scored, "only two right and safe replays earn points") {
  REQUIRE(report().points > 0);
  SECTION("none") {
    evidence.replays.reset();
  }
  SECTION("wrong on the second input") {
    evidence.replays->seeded.judged.passed = false;
  }
  SECTION("a race") {
    evidence.replays->seeded.trace.emplace_back(Fault{.code = Code::data_race});
  }
  SECTION("cut short") {
    evidence.replays->known.ending = Ending{};
  }
  SECTION("two plans") {
    evidence.traffic->trace.emplace_back(Plan{});
  }
  CHECK(report().points == 0);
  CHECK(report().verdict != Verdict::pass);
  CHECK(!report().score);
}

TEST_CASE_METHOD(Scored, "prediction and measured time are shown and stored, and earn nothing") {
  const double points = report().points;
  CHECK_THAT(format_report(report(), {}, false), ContainsSubstring("there is no prediction.toml"));
  evidence.sources[prediction_file] = "launches = 1\nbus_kib = \"much\"\n";
  CHECK_THAT(report().score->prediction_problem, ContainsSubstring("prediction.toml:2: `bus_kib`"));

  evidence.sources[prediction_file] =
      "launches = 1\nbus_kib = 2\nglobal_kib = 3\ncost_microseconds = 271.5\n";
  evidence.measured_seconds = 9;
  CHECK(report().points == points);
  const OrderedJson json = report_json(report());
  const Report stored = report_from(OrderedJson::parse(json_text(json)));
  CHECK(report_json(stored) == json);
  for (const std::string& shown : {format_report(stored, {}, false), to_html(stored, {})}) {
    for (const char* const part : {"271.5 µs", "305.0 µs", "kernel work", "never scored"})
      CHECK_THAT(shown, ContainsSubstring(part));
  }
}
