#!/usr/bin/env python3
"""A project's points follow from what its kernels do, and from nothing that its host code says."""

import json
import unittest

from support import User, below, changed

TASK = "course/exercises/week/decay"
DEFINITION = {
    "README.md": "# Decay\n",
    "REPORT.md": "# Report\n",
    # Without `on_device`, nothing but the replay stands in the way of a host that computes.
    "exercise.toml": """
format = 1
title = "Decay"
order = 1
points = 100
function = "void decay(cltutor::Lab& lab, std::span<const float> x, std::span<float> y)"
skeleton_finding = "too-slow"
on_device = false
[cases]
sizes = ["n"]
small = [[4096]]
large = [4096]
[project]
slow_microseconds = 200
fast_microseconds = 20
""",
    "check.cpp": """
#include <cltutor/check.hpp>
using namespace cltutor::check;
TEST_CASE("eight steps") {
  Trial trial;
  std::vector<float> x = trial.random_floats(trial.size("n")), y(x.size());
  trial.call({in("x", x), out("y", y)});
  for (float& each : x) for (int i = 0; i < 8; ++i) each = 0.9f * each + 0.1f;
  CHECK_THAT(y, Matches(x).within(32 * epsilon));
}
""",
}
PARTS = {
    "kernel.cl": '#include "steps.cl"\n',
    "steps.cl": """__kernel void advance(__global float* y, int steps) {
  float value = y[get_global_id(0)];
  for (int i = 0; i < steps; ++i) value = 0.9f * value + 0.1f;
  y[get_global_id(0)] = value;
}
__kernel void idle(__global float* y, int steps) {}
""",
    "steps.cpp": """#include <cltutor/lab.hpp>
void advance(cltutor::Lab& lab, const cl::Buffer& data, int launches, int steps) {
  cl::Kernel kernel(lab.program, "advance");
  kernel.setArg(0, data);
  kernel.setArg(1, steps);
  const std::size_t n = data.getInfo<CL_MEM_SIZE>() / 4;
  for (int i = 0; i < launches; ++i) lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, n, 64);
}
""",
    "prediction.toml": "launches = 8\nbus_kib = 32\nglobal_kib = 256\ncost_microseconds = 70\n",
}
HOST = """#include <cltutor/lab.hpp>
void advance(cltutor::Lab& lab, const cl::Buffer& data, int launches, int steps);
void decay(cltutor::Lab& lab, std::span<const float> x, std::span<float> y) {
  const std::size_t n = x.size(), bytes = x.size_bytes();
  cl::CommandQueue& queue = lab.queue;
  std::vector<float> own(x.begin(), x.end());
  const auto buffer = [&](cl_mem_flags flags, std::vector<float>& values) {
    return cl::Buffer(lab.context, flags, 4 * values.size(), values.data());
  };
  const auto fetch = [&](const cl::Buffer& data) {
    queue.enqueueReadBuffer(data, CL_TRUE, 0, bytes, y.data());
  };
  %s
}
"""
UPLOAD = "cl::Buffer data = buffer(CL_MEM_COPY_HOST_PTR, own);"
ON_HOST = "for (float& each : own) for (int i = 0; i < 8; ++i) each = 0.9f * each + 0.1f;"
# The tracer's messages pass through this.
FORGER = """#include <sys/socket.h>
#include <unistd.h>
#include <string>
extern "C" ssize_t send(int channel, const void* bytes, size_t size, int) {
  std::string line(static_cast<const char*>(bytes), size);
  %s
  return write(channel, line.data(), line.size()) < 0 ? -1 : ssize_t(size);
}
"""


def program(body, **more):
    return {**PARTS, "host.cpp": HOST % body, **more}


def launching(launches):
    return program(f"{UPLOAD} advance(lab, data, {launches}, {8 // launches}); fetch(data);")


class Projects(User):
    def setUp(self):
        super().setUp()
        self.write(below(TASK, {**DEFINITION, **launching(8)}))
        self.checked = 0

    def check(self, files, *options, status=0):
        self.checked += 1
        self.write(below(f"try{self.checked}", files))
        self.cltutor("--course", "course", "check", "decay", "--from", f"try{self.checked}",
                     "--json", "report.json", *options, status=status)
        return self.json("report.json")

    def refusal(self, files):
        report = self.check(files, status=1)
        self.assertEqual(report["points"], 0)
        self.assertNotIn("score", report)
        return report["findings"][0]

    def test_fewer_launches_earn_more_and_the_same_for_any_seed_and_in_a_class(self):
        reports = {count: self.check(launching(count)) for count in (8, 4, 1)}
        points = [report["points"] for report in reports.values()]
        self.assertTrue(0 < points[0] < points[1] < points[2] < 100, points)
        score = reports[8]["score"]
        self.assertEqual(score["predicted"] | {"seconds": 0}, score["counted"] | {"seconds": 0})
        self.assertGreater(score["measured_seconds"], 0)
        other = self.check(launching(8), "--seed", "98765432101", "--profile", "lanes64")
        self.assertEqual(other["score"]["scored_seconds"], score["scored_seconds"])

        self.cltutor("--course", "course", "handout", "edition")
        self.assertLessEqual({*PARTS, "REPORT.md"}, {
            file.name for file in (self.home / "edition/exercises/week/decay").iterdir()})
        self.cltutor("--course", "course", "--workspace", "mine", "check", "decay")
        self.write(below("mine/decay", launching(4)))
        self.write(below("class/bo/decay", launching(1)))
        self.cltutor("--course", "course", "--workspace", "mine", "submit", "--out", "class/al.zip")
        self.cltutor("--course", "course", "grade", "class", "--exercises", "decay", "--out", "out")
        self.assertEqual({name: float(total) for name, total in self.totals().items()},
                         {"al": points[1], "bo": points[2]})
        self.assertNotIn("none", self.json("out/class.json")["sandboxes"])

    def test_forged_counts_gain_nothing(self):
        drop_counts = 'static int seen; if (line.starts_with("[17,") && seen++) return size;'
        forged = self.check({**launching(8), "forge.cpp": FORGER % drop_counts})
        self.assertEqual(forged["traffic"]["kernels"][0]["launches"], 1, "nothing was forged")
        self.assertEqual(forged["points"], self.check(launching(8))["points"])

    def test_a_forged_plan_earns_nothing(self):
        swap = """const auto at = line.rfind("\\"advance\\"");
                  if (line.find("#include") < at && at < size) line.replace(at + 1, 7, "idle");"""
        finding = self.refusal({**launching(1), "forge.cpp": FORGER % swap})
        self.assertIn("on the same input, the answer is wrong", finding["message"])

    def test_a_host_that_computes_earns_nothing(self):
        files = program(f"{ON_HOST}\n{UPLOAD} advance(lab, data, 1, 0); fetch(data);")
        finding = self.refusal(files)
        self.assertEqual((finding["code"], finding["file"]), ("not-replayable", "host.cpp"))
        self.assertIn("on another input, the answer is wrong", finding["message"])
        finding = self.refusal(program(f"{ON_HOST} std::ranges::copy(own, y.begin());"))
        self.assertIn("`y` holds values that no download has brought", finding["message"])

    def test_a_table_for_the_known_input_gains_next_to_nothing(self):
        files = program(f"""own.push_back(own[0]); {UPLOAD} own.pop_back(); {ON_HOST}
            cl::Buffer table = buffer(CL_MEM_COPY_HOST_PTR, own), out(lab.context, 0, bytes);
            cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, float>(lab.program, "choose")(
                cl::EnqueueArgs(queue, n, 64), data, table, out, x[0]);
            fetch(out);""")
        files["steps.cl"] += """
            __kernel void choose(__global float* x, __global float* table, __global float* y,
                                 float known) {
              const int me = get_global_id(0);
              float value = table[me];
              for (int again = 0; again < 100 && x[0] != known; ++again) {
                value = x[me];
                for (int i = 0; i < 8; ++i) value = 0.9f * value + 0.1f;
              }
              y[me] = value;
            }"""
        score = self.check(files)["score"]
        self.assertGreater(score["scored_seconds"], 1.5 * score["counted"]["seconds"])

    def test_host_pointers_and_maps_cost_what_transfers_do(self):
        files = program("""cl::Buffer data = buffer(CL_MEM_USE_HOST_PTR, own);
            advance(lab, data, 2, 2);
            cl::Buffer next(lab.context, CL_MEM_ALLOC_HOST_PTR, bytes);
            void* to = queue.enqueueMapBuffer(next, CL_TRUE, CL_MAP_WRITE, 0, bytes);
            const cl_map_flags both = CL_MAP_READ | CL_MAP_WRITE;
            void* from = queue.enqueueMapBuffer(data, CL_TRUE, both, 0, bytes);
            std::memcpy(to, from, bytes);
            queue.enqueueUnmapMemObject(data, from);
            queue.enqueueUnmapMemObject(next, to);
            advance(lab, next, 1, 4);
            cl::copy(queue, next, y.begin(), y.end());""")
        self.assertEqual(self.check(files)["score"]["counted"]["bus_bytes"], 4 * 16384)

    def test_other_right_styles_are_replayed(self):
        files = program("""std::vector<float> padded(2 * n);
            for (std::size_t i = 0; i < n; ++i) padded[i / 64 * 128 + i % 64] = x[i];
            cl::Buffer wide = buffer(CL_MEM_COPY_HOST_PTR, padded), data(lab.context, 0, 2 * bytes);
            queue.enqueueFillBuffer(data, 1.0f, 0, 2 * bytes);
            queue.enqueueCopyBufferRect(wide, data, {0, 0, 0}, {0, 64, 0}, {256, 64, 1},
                                        512, 0, 256, 0);
            const cl_buffer_region half{bytes, bytes};
            cl::Buffer part = data.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &half);
            advance(lab, part, 1, 4);
            float peek = 0;
            queue.enqueueReadBuffer(part, CL_TRUE, 0, 4, &peek);

            cl::Program built(lab.context, "#include \\"steps.cl\\"");
            built.build("-DSTEPS=4");
            cl::CommandQueue second(lab.context, lab.device);
            cl::Kernel kernel(built, "staged");
            clSetKernelArg(kernel(), 0, sizeof(cl_mem), &data());
            clSetKernelArg(kernel(), 1, 256, nullptr);
            second.enqueueNDRangeKernel(kernel, n, n, 64);
            second.enqueueReadBufferRect(part, CL_TRUE, {0, 0, 0}, {0, 0, 0}, {256, 64, 1},
                                         256, 0, 512, 0, padded.data());
            for (std::size_t i = 0; i < n; ++i) y[i] = padded[i / 64 * 128 + i % 64];""")
        files["steps.cl"] += """#ifdef STEPS
            __kernel void staged(__global float* y, __local float* own) {
              own += get_local_id(0);
              *own = y[get_global_id(0)];
              for (int i = 0; i < STEPS; ++i) *own = 0.9f * *own + 0.1f;
              y[get_global_id(0)] = *own;
            }\n#endif\n"""
        self.assertEqual(self.check(files)["score"]["counted"]["bus_bytes"], 3 * 16384 + 4)

    def test_findings_name_the_further_file_and_its_line(self):
        for name, old, new, code, line in [
                ("steps.cl", "= value;", "= valeu;", "kernel-build-error", 4),
                ("steps.cl", ")] = value", ") + 1] = value", "out-of-bounds", 4),
                ("steps.cpp", "(1, steps)", "(1, stesp)", "compile-error", 5),
                ("steps.cpp", "kernel.setArg(1", "void no(); no(); //", "compile-error", 5)]:
            with self.subTest(new):
                finding = self.refusal(changed(launching(8), name, old, new))
                self.assertEqual((finding["code"], finding["file"], finding["line"]),
                                 (code, name, line), json.dumps(finding))


if __name__ == "__main__":
    unittest.main()
