#include <cltutor/catch.hpp>

#include "base/text.hpp"
#include "course/course.hpp"
#include "course/variant.hpp"
#include "execute/check.hpp"
#include "execute/run/devices.hpp"

using namespace cltutor;

TEST_CASE("where the device lacks what an exercise requires, the simulator gives a full verdict",
          "[device]") {
  const Builder builder(locate_kit());
  const Course course(builder.kit().root);
  const Exercise& exercise = course.find("image-sampler");
  CheckOptions options{.device = choose_device(list_devices(builder.kit()).devices, "cpu")};
  REQUIRE(std::erase(options.device.features, Feature::images) == 1);
  options.device.index = 99;  // Whatever touched the device would fail.

  Submission submission = read_solution(exercise);
  const Report right = check_submission(builder, exercise, submission, options);
  CHECK(right.verdict == Verdict::pass);
  CHECK(right.points == exercise.points);
  CHECK_FALSE(right.timing);

  std::string& kernel = submission.files[kernel_file];
  kernel = replace_all(kernel, "CLK_FILTER_LINEAR", "CLK_FILTER_NEAREST");
  const Report wrong = check_submission(builder, exercise, submission, options);
  CHECK(wrong.status_of(Stage::results) == Status::fail);

  kernel += "oops";
  const Report broken = check_submission(builder, exercise, submission, options);
  CHECK(broken.verdict == Verdict::fail);
  CHECK(has_error(broken.findings, {Code::kernel_build_error}));
}

TEST_CASE("a kernel may use sub-groups only in an exercise that requires them", "[device]") {
  const Builder builder(locate_kit());
  Exercise exercise = Course(builder.kit().root).find("first-kernel");
  CheckOptions options{.device = choose_device(list_devices(builder.kit()).devices, "cpu")};
  std::erase(options.device.features, Feature::sub_groups);
  Submission submission = read_solution(exercise);
  std::string& kernel = submission.files[kernel_file];
  kernel =
      replace_all(kernel, "get_global_id(0)", "(get_global_id(0) + 1 - sub_group_reduce_max(1))");

  CHECK(check_submission(builder, exercise, submission, options).verdict == Verdict::fail);
  exercise.required = {Feature::sub_groups};
  CHECK(check_submission(builder, exercise, submission, options).verdict == Verdict::pass);
}
