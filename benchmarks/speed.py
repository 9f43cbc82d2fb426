#!/usr/bin/env python3
"""Times the course's solutions beside the best libraries. docs/speed.md has the results.

Exits with 1 if a target is missed, and with 2 if a result is wrong or something cannot run.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import prod
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HARNESS = ROOT / "benchmarks/speed"
COMPILER = [os.environ.get("CXX", "g++"), "-std=c++20", "-O2", f"-I{ROOT / 'grader/sdk'}"]
CUDA_COMPILER = ["nvcc", "-std=c++20", "-O2", "-arch=native"]

# The exercises that are timed, and the function of each.
FUNCTIONS = {
    "vector-loads": "copy",
    "bank-conflicts": "transpose",
    "reduction": "sum",
    "prefix-sum": "prefix_sum",
    "radix-sort": "radix_sort",
    "sgemm": "sgemm",
}
# Each library's file in the harness, and what it is linked with.
PEERS = {
    "CLBlast": ("clblast.cpp", ["-lclblast"]),
    "OpenBLAS": ("openblas.cpp", ["-lopenblas"]),
    "cuBLAS": ("nvidia.cu", ["-lcublas"]),
    "CUB": ("nvidia.cu", ["-lcublas"]),
}

# A solution goes by the ID of its exercise, and a variant by ID/KIND/NAME.
FASTEST_TRANSPOSE = "bank-conflicts/also-right/large-tiles"
FASTEST_SGEMM = "sgemm/also-right/fitted"
# The answers that only move data, and the bytes that they must move for each element.
STREAMS = {"vector-loads": 8, "bank-conflicts": 8, FASTEST_TRANSPOSE: 8, "reduction": 4}
SCANS = ["prefix-sum", "prefix-sum/also-right/sum-then-scan"]
SORTS = ["radix-sort", "radix-sort/also-right/sorted-tiles"]
LOWER_RUNGS = [
    "sgemm/mistakes/naive",
    "sgemm/mistakes/coalesced",
    "sgemm/mistakes/local-tiles",
    "sgemm/also-right/register-tiles",
    "sgemm/also-right/vector-loads",
]
TOP_RUNGS = ["sgemm", FASTEST_SGEMM]
PARTS = ["streams", "cub", "ladder", "shapes"]

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Plan:
    """The sizes, the peer of sgemm and the targets for one kind of device."""

    stream_side: int
    shares_of_clpeak: dict[str, float]
    blas: str
    sgemm_side: int
    times_clblast: float
    times_blas: float
    # m, n and k: one past whole tiles, small, primes, tall, shallow and deep.
    shapes: list[Shape]
    times_blas_on_shapes: float
    # Close rivals take turns, so that a slow spell of the machine does not hit just one of them.
    turns: int


PLANS = {
    "gpu": Plan(
        stream_side=16384,
        shares_of_clpeak={name: 0.85 for name in STREAMS} | {FASTEST_TRANSPOSE: 0.94},
        blas="cuBLAS",
        sgemm_side=4096,
        times_clblast=1.15,
        times_blas=0.95,
        shapes=[
            (4097, 4097, 4097), (1000, 1000, 1000), (3001, 2003, 1009),
            (20000, 80, 2000), (8000, 8000, 72), (300, 200, 50000),
        ],
        times_blas_on_shapes=0.8,
        turns=1,
    ),
    "cpu": Plan(
        stream_side=4096,
        shares_of_clpeak={},
        blas="OpenBLAS",
        sgemm_side=1024,
        times_clblast=4,
        times_blas=1.0,
        shapes=[
            (1025, 1025, 1025), (250, 250, 250), (751, 503, 251),
            (5000, 80, 500), (2000, 2000, 72), (300, 200, 5000),
        ],
        times_blas_on_shapes=0.85,
        turns=7,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Program:
    executable: Path
    kernel: Path | None


@dataclass
class Timing:
    """What benchmarks/speed/main.cpp prints."""

    name: str
    driver: str
    platform: int
    device: int
    calls: list[tuple[float, int]]  # The seconds and the page faults of each.

    @property
    def seconds(self) -> float:
        return statistics.median(seconds for seconds, _ in self.calls)

    @property
    def page_faults(self) -> int:
        return statistics.median_low(faults for _, faults in self.calls)

    def rate(self, work: float) -> float:
        """In billions per second."""
        return work / self.seconds / 1e9

    def milliseconds(self) -> str:
        times = [1e3 * seconds for seconds, _ in self.calls]
        return f"{figure(1e3 * self.seconds)} ({figure(min(times))} to {figure(max(times))})"


class Failure(Exception):
    pass


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def run(*words: object) -> str:
    command = [str(word) for word in words]
    try:
        done = subprocess.run(command, capture_output=True, text=True)
    except FileNotFoundError:
        raise Failure(f"{command[0]} is not installed") from None
    if done.returncode != 0:
        raise Failure(f"{' '.join(command)} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def sources_of(name: str) -> dict[str, str]:
    """The files of the solution ID, or of its variant ID/KIND/NAME."""
    exercise, _, variant = name.partition("/")
    (solution,) = ROOT.glob(f"solutions/*/{exercise}")
    folder = solution / variant
    sources = {
        file: ((folder if (folder / file).exists() else solution) / file).read_text()
        for file in ("host.cpp", "kernel.cl")
    }
    edits = tomllib.loads((folder / "variant.toml").read_text()).get("edit", []) if variant else []
    for edit in edits:
        if sources[edit["file"]].count(edit["from"]) != 1:
            raise Failure(f"an edit of {name} does not match exactly once")
        sources[edit["file"]] = sources[edit["file"]].replace(edit["from"], edit["to"])
    return sources


def build(names: list[str], scratch: Path) -> dict[str, Program]:
    """Links each solution, variant or peer with the harness."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        harness = pool.submit(run, *COMPILER, "-c", HARNESS / "main.cpp", "-o", scratch / "main.o")

        def build_one(name: str) -> Program:
            folder = scratch / name
            folder.mkdir(parents=True, exist_ok=True)
            if name in PEERS:
                file, libraries = PEERS[name]
                host, kernel = HARNESS / file, None
            else:
                for file, text in sources_of(name).items():
                    (folder / file).write_text(text)
                host, kernel, libraries = folder / "host.cpp", folder / "kernel.cl", []
            compiler = CUDA_COMPILER if host.suffix == ".cu" else COMPILER
            run(*compiler, "-c", host, "-o", folder / "host.o")
            harness.result()
            objects = [scratch / "main.o", folder / "host.o"]
            run(*compiler, *objects, "-o", folder / "timed", *libraries, "-lOpenCL", "-ldl")
            return Program(folder / "timed", kernel)

        return dict(zip(names, pool.map(build_one, names)))


@dataclass
class Bench:
    """Times programs on one device, and remembers whether they met their targets."""

    device: str
    programs: dict[str, Program]
    all_met: bool = True

    def measure(self, name: str, exercise: str, shape: Shape, fresh: bool = False) -> Timing:
        pages = "fresh" if fresh or self.device == "gpu" else "touched"
        program = self.programs[name]
        kernel = program.kernel or "none"
        output = run(program.executable, self.device, pages, kernel, FUNCTIONS[exercise], *shape)
        return Timing(**json.loads(output.splitlines()[-1]))

    def compare(self, names: list[str], exercise: str, shape: Shape) -> dict[str, Timing]:
        timings = {name: self.measure(name, exercise, shape) for name in names}
        for _ in range(PLANS[self.device].turns - 1):
            for name in names:
                timings[name].calls += self.measure(name, exercise, shape).calls
        return timings

    def judge(self, reached: float, target: float) -> str:
        self.all_met &= reached >= target
        return "met" if reached >= target else f"**missed** by {1 - reached / target:.1%}"


def clpeak_bandwidth(on: Timing) -> float:
    """The best over all widths of vector, in GB/s."""
    report = run(
        "clpeak", "--platform", on.platform, "--device", on.device, "--global-bandwidth",
        "--use-event-timer",
    )  # fmt: skip
    figures = re.findall(r"float\d*\s*: ([\d.]+)", report)
    if not figures or on.name not in report:
        raise Failure(f"clpeak gave no bandwidth for {on.name}:\n{report}")
    return max(map(float, figures))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def label(name: str) -> str:
    return name if name in PEERS else f"`{Path(name).name}`"


def report_streams(bench: Bench, side: int) -> None:
    exercises = {name: name.partition("/")[0] for name in STREAMS}
    timings = {name: bench.measure(name, exercises[name], (side,)) for name in STREAMS}
    peak = clpeak_bandwidth(timings["vector-loads"])
    targets = PLANS[bench.device].shares_of_clpeak
    heading(f"Arrays of {4 * side**2 / 2**20:,.0f} MiB", "ms", "GB/s", "Of clpeak", "Target")
    row("clpeak", "", figure(peak), "", "")
    for name, timing in timings.items():
        rate = timing.rate(STREAMS[name] * side**2)
        target = targets.get(name)
        judged = f"{target:.0%}: {bench.judge(rate / peak, target)}" if target else "none"
        row(label(name), timing.milliseconds(), figure(rate), f"{rate / peak:.1%}", judged)
    if bench.device != "cpu":
        return

    heading("With fresh pages", "ms", "Of clpeak", "Page faults in a call", "With touched pages",
            "Time due to faults")  # fmt: skip
    for name, touched in timings.items():
        fresh = bench.measure(name, exercises[name], (side,), fresh=True)
        share = fresh.rate(STREAMS[name] * side**2) / peak
        row(label(name), fresh.milliseconds(), f"{share:.1%}", f"{fresh.page_faults:,}",
            f"{touched.page_faults:,}", f"{1 - touched.seconds / fresh.seconds:.0%}")  # fmt: skip


def report_beside_cub(bench: Bench, names: list[str], side: int, things: str) -> None:
    timings = {name: bench.measure(name, names[0], (side,)) for name in [*names, "CUB"]}
    heading(f"{side**2:,} {things}", "ms", "Billions per second", "Times CUB")
    for name, timing in timings.items():
        ratio = timings["CUB"].seconds / timing.seconds
        row(label(name), timing.milliseconds(), figure(timing.rate(side**2)), f"{ratio:.2f}")


def report_ladder(bench: Bench, side: int) -> None:
    plan = PLANS[bench.device]
    cube = (side, side, side)
    slower = [name for name in [*LOWER_RUNGS, "CLBlast"] if name in bench.programs]
    timings = {name: bench.measure(name, "sgemm", cube) for name in slower}
    timings |= bench.compare([*TOP_RUNGS, plan.blas], "sgemm", cube)
    targets = {
        "sgemm": (plan.times_clblast, "CLBlast"),
        FASTEST_SGEMM: (plan.times_blas, plan.blas),
    }
    peers = ["CLBlast", plan.blas]

    heading(f"n = {side}", "ms", "GFLOP/s", *(f"Times {peer}" for peer in peers), "Target")
    for name in sorted(timings, key=lambda name: name in peers):
        timing = timings[name]
        ratios = {peer: timings[peer].seconds / timing.seconds for peer in peers}
        judged = ""
        if name in targets:
            target, peer = targets[name]
            judged = f"{target} times {peer}: {bench.judge(ratios[peer], target)}"
        row(label(name), timing.milliseconds(), figure(timing.rate(2 * side**3)),
            *(f"{ratio:.2f}" for ratio in ratios.values()), judged)  # fmt: skip


def report_shapes(bench: Bench, shapes: list[Shape]) -> None:
    plan = PLANS[bench.device]
    heading("m × n × k", f"{plan.blas}, ms", "GFLOP/s",
            *(f"{label(name)}, times {plan.blas}" for name in TOP_RUNGS))  # fmt: skip
    ratios: dict[str, list[float]] = {name: [] for name in TOP_RUNGS}
    for shape in shapes:
        timings = bench.compare([*TOP_RUNGS, plan.blas], "sgemm", shape)
        blas = timings[plan.blas]
        for name in TOP_RUNGS:
            ratios[name].append(blas.seconds / timings[name].seconds)
        row(" × ".join(map(str, shape)), blas.milliseconds(), figure(blas.rate(2 * prod(shape))),
            *(f"{ratios[name][-1]:.2f}" for name in TOP_RUNGS))  # fmt: skip
    means = {name: statistics.geometric_mean(ratios[name]) for name in TOP_RUNGS}
    row("Geometric mean", "", "", *(f"{mean:.2f}" for mean in means.values()))
    target = plan.times_blas_on_shapes
    row("Target", "", "", "", f"{target}: {bench.judge(means[FASTEST_SGEMM], target)}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=PLANS, required=True, help="the first of this kind")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="of the tables")
    parser.add_argument("--no-rungs", action="store_true", help="leave out sgemm's lower rungs")
    parser.add_argument("--stream-side", type=int, help="the arrays have its square of elements")
    parser.add_argument("--sgemm-side", type=int, help="m, n and k of the ladder")
    parser.add_argument("--shape", nargs=3, type=int, action="append", metavar=("M", "N", "K"),
                        help="in place of the six shapes; may be repeated")  # fmt: skip
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    plan = PLANS[options.device]
    # Otherwise POCL's threads often wake on the same core, and a short kernel gets only that one.
    os.environ.setdefault("POCL_AFFINITY", "1")
    stream_side = options.stream_side or plan.stream_side
    parts = [part for part in options.only if part != "cub" or options.device == "gpu"]
    needs = {
        "streams": list(STREAMS),
        "cub": [*SCANS, *SORTS, "CUB"],
        "ladder": [*([] if options.no_rungs else LOWER_RUNGS), *TOP_RUNGS, "CLBlast", plan.blas],
        "shapes": [*TOP_RUNGS, plan.blas],
    }
    names = sorted({"vector-loads"}.union(*(needs[part] for part in parts)))

    try:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(options.device, build(names, Path(scratch)))
            device = bench.measure("vector-loads", "vector-loads", (16,))
            print(f"{device.name}, driver {device.driver}")
            if "streams" in parts:
                report_streams(bench, stream_side)
            if "cub" in parts:
                report_beside_cub(bench, SCANS, stream_side, "numbers")
                report_beside_cub(bench, SORTS, stream_side // 2, "pairs")
            if "ladder" in parts:
                report_ladder(bench, options.sgemm_side or plan.sgemm_side)
            if "shapes" in parts:
                report_shapes(bench, options.shape or plan.shapes)
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 2
    return 0 if bench.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
