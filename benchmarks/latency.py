#!/usr/bin/env python3
"""The wait after a save, beside what a student would do without cltutor.

The yardstick is `g++ -O2` on the same host file, and one run on the device with the changed
kernel. Every edit is one that no cache has seen. Run it on an idle machine. A CPU's targets are
shares of the yardstick, and a GPU's are seconds.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAUNCHER = str(ROOT / "cltutor")

# How a student's own main() would call each function, and a mistake in each kernel.
CALLS = {
    "vector-add": "std::vector<float> a(1 << 20), b(a), c(a); vector_add(lab, a, b, c);",
    "tiled-transpose": "std::vector<float> a(1 << 20), b(a); transpose(lab, a, b, 1024, 1024);",
    "reduction": "std::vector<cl_uint> a(1 << 20); sum(lab, a);",
}
MISTAKES = {
    "vector-add": ("b[i]", "b[i + 1]"),
    "tiled-transpose": ("barrier(CLK_LOCAL_MEM_FENCE);", ""),
    "reduction": ("barrier(CLK_LOCAL_MEM_FENCE);", ""),
}
MAIN = """#include "host.cpp"
#include <fstream>
int main() {
  std::ifstream file("kernel.cl");
  cltutor::Lab lab;
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& each : devices)
      if (!lab.device() && each.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_%s) lab.device = each;
  }
  lab.context = cl::Context(lab.device);
  lab.queue = cl::CommandQueue(lab.context, lab.device);
  lab.program = cl::Program(lab.context, std::string(std::istreambuf_iterator<char>(file), {}));
  lab.program.build();
  %s
}
"""
CPU_SHARES = {"first finding": 0.1, "kernel edit": 0.4, "host edit": 0.4, "watch": 0.2}
GPU_SECONDS = 3
EDITS = itertools.count(time.time_ns())


def edit(file: Path, text: str) -> None:
    # POCL keys its cache on the preprocessed source, so a comment would be no edit.
    file.write_text(f"{text}\nvoid edit_{next(EDITS)}(void) {{}}\n")


def timed(words: list[str], folder: Path, status: int = 0) -> tuple[float, float]:
    """Seconds until the first finding, and until the end."""
    start = time.perf_counter()
    first = None
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True)
    assert process.stdout is not None
    for line in process.stdout:
        if first is None and line.startswith("error["):
            first = time.perf_counter() - start
    if process.wait() != status:
        raise SystemExit(f"{' '.join(words)} did not end with status {status}")
    end = time.perf_counter() - start
    return first or end, end


def peak_bytes(words: list[str], folder: Path) -> int:
    """The most that a command and all its children had resident together."""
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        family, kibibytes = {process.pid}, 0
        table = subprocess.check_output(["ps", "-eo", "pid=,ppid=,rss=", "--sort=start_time"])
        for line in table.splitlines():
            own, parent, resident = map(int, line.split())
            if own in family or parent in family:
                family.add(own)
                kibibytes += resident
        peak = max(peak, kibibytes << 10)
        time.sleep(0.03)
    return peak


def watched(exercise: str, device: str, host: str, kernel: str, rounds: int) -> list[float]:
    """Seconds from a save of the kernel to the end of its check."""
    folder = Path(os.environ["CLTUTOR_WORKSPACE"]) / exercise
    folder.mkdir(parents=True, exist_ok=True)
    edit(folder / "host.cpp", host)
    seconds = []
    edit(folder / "kernel.cl", kernel)
    words = [LAUNCHER, "watch", exercise, "--device", device]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as watch:
        assert watch.stdout is not None
        for _ in range(rounds + 1):
            start = time.perf_counter()
            next(line for line in watch.stdout if line.startswith("Watching"))
            seconds.append(time.perf_counter() - start)
            edit(folder / "kernel.cl", kernel)
        watch.terminate()
    return seconds[1:]


def measure(exercise: str, device: str, rounds: int, folder: Path) -> None:
    [solution] = ROOT.glob(f"solutions/*/{exercise}")
    host, kernel = ((solution / name).read_text() for name in ("host.cpp", "kernel.cl"))
    (folder / "main.cpp").write_text(MAIN % (device.upper(), CALLS[exercise]))
    check = [LAUNCHER, "check", exercise, "--from", ".", "--device", device]
    by_hand = f"g++ -std=c++20 -O2 -I '{ROOT}/grader/sdk' main.cpp -lOpenCL && ./a.out"
    edit(folder / "host.cpp", host)
    edit(folder / "kernel.cl", kernel)
    peak = peak_bytes(check, folder)
    seconds: dict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):
        edit(folder / "kernel.cl", kernel)
        seconds["yardstick"].append(timed(["sh", "-c", by_hand], folder)[1])
        edit(folder / "kernel.cl", kernel.replace(*MISTAKES[exercise]))
        seconds["first finding"].append(timed(check, folder, status=1)[0])
        edit(folder / "kernel.cl", kernel)
        seconds["kernel edit"].append(timed(check, folder)[1])
        edit(folder / "host.cpp", host)
        seconds["host edit"].append(timed(check, folder)[1])

    seconds["watch"] = watched(exercise, device, host, kernel, rounds)

    yardstick = statistics.median(seconds["yardstick"])
    print(f"{exercise}: the yardstick is {yardstick:.2f} s; a check takes {peak >> 20} MiB")
    for name, share in CPU_SHARES.items():
        middle = statistics.median(seconds[name])
        limit = share * yardstick if device == "cpu" else GPU_SECONDS
        target = share if device == "cpu" else f"{limit} s"
        verdict = "met" if middle <= limit else "MISSED"
        print(f"  {name:<14}{middle:5.2f} s  {middle / yardstick:.2f} of it; {target}: {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(CLTUTOR_WORKSPACE=f"{name}/work", POCL_CACHE_DIR=f"{name}/pocl")
        for exercise in CALLS:
            measure(exercise, options.device, options.rounds, folder)
        for command in ("list", "hint", "--help"):
            middle = statistics.median(timed([LAUNCHER, command], folder)[1] for _ in range(21))
            print(f"{command}: {1000 * middle:.0f} ms; 50: {'met' if middle < 0.05 else 'MISSED'}")


if __name__ == "__main__":
    main()
