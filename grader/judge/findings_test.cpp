#include <cltutor/catch.hpp>

#include "judge/build_errors.hpp"
#include "judge/bus.hpp"
#include "judge/on_device.hpp"
#include "judge/outcome.hpp"
#include "report/report.hpp"

using namespace cltutor;

namespace {

/// In these tests a host frame is its own line number.
Location by_number(const std::vector<std::uint64_t>& frames) {
  return {"host.cpp", static_cast<int>(frames.front())};
}

Finding error(Code code, int line = 1) {
  return {.code = code, .location = {"kernel.cl", line}, .message = "It is so."};
}

std::vector<Code> codes_of(const Findings& findings) {
  std::vector<Code> codes;
  for (const Finding& each : findings) codes.push_back(each.code);
  return codes;
}

Transfer transfer(Transfer::Kind kind) {
  return {.kind = kind, .buffer = 1, .bytes = 100};
}

}  // namespace

TEST_CASE("findings come cause first, once, without their consequences") {
  const Findings findings =
      distil({error(Code::wrong_result), error(Code::uninitialized_read), error(Code::data_race, 7),
              error(Code::data_race, 7), error(Code::data_race, 9), error(Code::access_flag)});
  REQUIRE(codes_of(findings) ==
          std::vector{Code::access_flag, Code::data_race, Code::wrong_result});
  CHECK(findings[1].message == "It is so.\nSee also kernel.cl:9.");
}

TEST_CASE("a failed call is an error only if the run goes wrong") {
  Outcome outcome{
      .trace = {ApiFailure{.call = "clSetKernelArg", .error = -51, .place = {.frames = {12}}}},
      .returned = Returned{},
      .judged = {.passed = true}};
  CHECK_FALSE(has_error(judge_outcome(outcome, {.locator = by_number})));
  outcome.judged.passed = false;
  const Finding finding = judge_outcome(outcome, {.locator = by_number}).front();
  CHECK(finding.location == Location{"host.cpp", 12});
  CHECK_THAT(finding.message,
             ContainsSubstring("clSetKernelArg at host.cpp:12 fails with CL_INVALID_ARG_SIZE"));
  CHECK_THAT(finding.message, ContainsSubstring("cl_uint"));
}

TEST_CASE("a device that others have filled is not the student's fault") {
  const Device device{.memory_bytes = 4096 * mebibyte};
  const auto blames_device = [&](const Trace& trace, bool started) {
    return device_failure({.started = started, .trace = trace, .ending = Ending{}}, device,
                          by_number)
        .has_value();
  };
  const Place own{.frames = {12}};
  const ApiFailure no_memory{.call = "clEnqueueNDRangeKernel", .error = -4, .place = own};
  CHECK(blames_device({BufferMade{.bytes = 12 * mebibyte}, no_memory}, true));
  CHECK_FALSE(blames_device({BufferMade{.bytes = 3000 * mebibyte}, no_memory}, true));
  CHECK_FALSE(blames_device({ApiFailure{.call = "clSetKernelArg", .error = -51}}, true));

  const Place labs{.frames = {0}};
  CHECK(blames_device({ApiFailure{.call = "clCreateContext", .error = -2, .place = labs}}, false));
  CHECK_FALSE(
      blames_device({ApiFailure{.call = "clCreateContext", .error = -2, .place = own}}, false));
  CHECK_FALSE(blames_device(
      {ApiFailure{.call = "clBuildProgram", .error = -11, .place = labs, .build_log = "error"}},
      false));
}

TEST_CASE("a failure of the simulator is never the student's") {
  Outcome outcome{.simulated = true,
                  .trace = {Died{.signal = 11, .place = {.frames = {0}}}},
                  .ending = Ending{.exit = {.signal = 11}}};
  CHECK(simulator_failure(outcome));
  CHECK(judge_outcome(outcome, {.locator = by_number}).empty());
  outcome.trace = {Died{.signal = 11, .place = {.frames = {5}}}};
  CHECK(codes_of(judge_outcome(outcome, {.locator = by_number})) == std::vector{Code::crash});
}

TEST_CASE("every driver's build log points to the student's line") {
  for (const char* log :
       {"error: /tmp/tempfile_a.cl:5:9: use of undeclared identifier 'x'\n",
        "error: /tmp/a.cl:5:9 <Spelling=/tmp/a.cl:1:3>: use of undeclared identifier 'x'\n",
        "<kernel>:4:1: warning: odd\n<kernel>:5:9: error: use of undeclared identifier 'x'\n",
        "input.cl:5:9: error: use of undeclared identifier 'x'\n  y = x;\n      ^\n"}) {
    const Finding finding = judge_kernel_build(
        {.call = "", .build_log = log, .source_file = "kernel.cl", .lines_before_source = 2},
        by_number);
    CHECK(finding.location == Location{"kernel.cl", 3});
    CHECK(finding.message == "kernel.cl:3: use of undeclared identifier 'x'");
  }
}

TEST_CASE("the bus moves bytes only when they are needed") {
  using Kind = Transfer::Kind;
  const Launch launch{.kernel = "k", .may_read = {1}, .may_write = {1}};
  Trace trace{BufferMade{.buffer = 1, .bytes = 100}, transfer(Kind::map_write),
              transfer(Kind::unmap_written)};
  CHECK(model_bus(trace).crossings.empty());

  trace.insert(trace.end(), {launch, launch, transfer(Kind::map_read), transfer(Kind::map_read)});
  CHECK(model_bus(trace).uploaded() == 100);
  CHECK(model_bus(trace).downloaded() == 100);

  trace.insert(trace.end(),
               {launch, transfer(Kind::map_invalidate), transfer(Kind::unmap_written), launch});
  CHECK(model_bus(trace).uploaded() == 200);
  CHECK(model_bus(trace).downloaded() == 100);
}

TEST_CASE("kernels must read most of the input, as scaled up from the groups that ran") {
  const TechniqueContext context{.arguments = {{.name = "a", .type = "float", .bytes = 1000}},
                                 .locator = by_number};
  const auto judged = [&](double scale) {
    const LaunchTraffic traffic{
        .launch = {.kernel = "k"}, .scale = scale, .lines = {{.bytes = 100}}};
    return judge_inputs_read(add_up_traffic({traffic}, {}), context, 0.6);
  };
  CHECK_FALSE(judged(10));
  CHECK_THAT(judged(5).value().message, ContainsSubstring("reads 500 bytes of an input of 1000"));
}

TEST_CASE("points are all, half or none") {
  Exercise exercise{.id = "", .lesson = "", .folder = "", .solution_folder = "", .points = 10};
  Report report{.stages = {{Stage::safety, Status::pass}, {Stage::timing, Status::inconclusive}}};
  CHECK(points_for(report, exercise) == 10);

  report.findings = {error(Code::uncoalesced)};
  CHECK(points_for(report, exercise) == 5);
  SECTION("not where the skeleton was right and safe") {
    exercise.skeleton_finding = Code::uncoalesced;
  }
  SECTION("not with a race") {
    report.findings.push_back(error(Code::data_race));
  }
  SECTION("not if safety is unknown") {
    report.stages[0].status = Status::skipped;
    CHECK(report.verdict() == Verdict::fail);
  }
  SECTION("not for an incomplete check") {
    report.findings.clear();
    report.stages[1].status = Status::skipped;
    CHECK(report.verdict() == Verdict::incomplete);
  }
  CHECK(points_for(report, exercise) == 0);
}
