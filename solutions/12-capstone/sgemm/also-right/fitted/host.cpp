#include <cltutor/lab.hpp>

#include <array>
#include <limits>
#include <map>
#include <numeric>

namespace {

// These repeat the sizes in kernel.cl.
constexpr std::size_t depth = 8;
constexpr std::size_t panel_width = 16;

std::size_t divide_up(std::size_t count, std::size_t divisor) {
  return (count + divisor - 1) / divisor;
}

struct Product {
  cl_uint m = 0;
  cl_uint n = 0;
  cl_uint k = 0;
  cl::Buffer a{};
  cl::Buffer b{};
  cl::Buffer c{};

  // Whether the rows of all three matrices consist of whole float4s.
  [[nodiscard]] bool is_aligned() const { return n % 4 == 0 && k % 4 == 0; }
};

void set_arguments(cl::Kernel& kernel, const auto&... arguments) {
  cl_uint index = 0;
  (kernel.setArg(index++, arguments), ...);
}

struct Tiling {
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t item_rows = 0;
  std::size_t item_cols = 0;
  // The relative time of a multiply-add, as measured on an H100.
  double aligned_cost = 0;
  double unaligned_cost = 0;

  [[nodiscard]] std::size_t items() const { return rows / item_rows * (cols / item_cols); }
};

constexpr std::array tilings{
    Tiling{128, 128, 16, 8, 1.0, 1.2},
    Tiling{128, 96, 8, 12, 1.15, 1.2},
    Tiling{64, 128, 8, 8, 1.1, 1.1},
};

struct Plan {
  Tiling tiling;
  std::size_t slice_depth = 0;
};

// A rough time, in multiply-adds of the busiest compute unit.
double estimate(const Plan& plan, const Product& product, std::size_t units) {
  constexpr double waiting = 1000;  // In each step of k, whatever the number of groups.
  constexpr double launch = 1e6;
  constexpr double round_trip = 50;  // Of a float, to global memory and back.

  const Tiling& tiling = plan.tiling;
  const std::size_t slices = divide_up(product.k, plan.slice_depth);
  const std::size_t tiles = divide_up(product.m, tiling.rows) * divide_up(product.n, tiling.cols);
  const std::size_t outputs = divide_up(tiles * slices, units) * tiling.rows * tiling.cols;
  const double cost = product.is_aligned() ? tiling.aligned_cost : tiling.unaligned_cost;
  // A tile's start and end take about as long as one more round.
  const double multiply = (outputs * cost + waiting) * (plan.slice_depth + depth);
  if (slices == 1) return multiply;
  return multiply + launch + round_trip * slices * product.m * product.n / units;
}

// Large tiles load the least, but waste the most at the edges. Where there are too few tiles to
// keep all compute units busy, slices of k make more groups.
Plan best_plan(const Product& product, std::size_t units) {
  Plan best;
  double shortest = std::numeric_limits<double>::infinity();
  for (const Tiling& tiling : tilings) {
    for (std::size_t slices = 1; slices <= 4 * units; ++slices) {
      const Plan plan{tiling, divide_up(product.k, slices * depth) * depth};
      if (const double time = estimate(plan, product, units); time < shortest) {
        shortest = time;
        best = plan;
      }
    }
  }
  return best;
}

// Builds kernel.cl once for each context and tiling.
const cl::Program& program_for(const cltutor::Lab& lab, const Tiling& tiling, bool aligned) {
  const auto define = [](const std::string& name, std::size_t value) {
    return " -D" + name + "=" + std::to_string(value);
  };
  const std::string options = "-cl-std=CL1.2" + define("TILE_ROWS", tiling.rows) +
                              define("TILE_COLS", tiling.cols) +
                              define("ITEM_ROWS", tiling.item_rows) +
                              define("ITEM_COLS", tiling.item_cols) + define("ALIGNED", aligned);
  static std::map<std::pair<cl_context, std::string>, cl::Program> built;
  cl::Program& program = built[{lab.context(), options}];
  if (program() == nullptr) {
    program = cl::Program(lab.context, lab.program.getInfo<CL_PROGRAM_SOURCE>());
    program.build(options.c_str());
  }
  return program;
}

void multiply_tiles(cltutor::Lab& lab, const Product& product) {
  const auto& [m, n, k, a, b, c] = product;
  const auto [tiling, slice_depth] =
      best_plan(product, lab.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  const std::size_t cells = std::size_t{m} * n;
  const std::size_t slices = divide_up(k, slice_depth);
  const cl::Buffer sums =
      slices == 1 ? c : cl::Buffer(lab.context, CL_MEM_READ_WRITE, slices * cells * sizeof(float));

  const cl::Program& program = program_for(lab, tiling, product.is_aligned());
  cl::Kernel multiply(program, "multiply_tiles");
  set_arguments(multiply, a, b, sums, m, n, k, static_cast<cl_uint>(slice_depth));
  const cl::NDRange range(divide_up(n, tiling.cols) * tiling.items(), divide_up(m, tiling.rows),
                          slices);
  lab.queue.enqueueNDRangeKernel(multiply, cl::NullRange, range, {tiling.items(), 1, 1});
  if (slices == 1) return;

  constexpr std::size_t group_size = 256;
  cl::Kernel add(program, "add_slices");
  set_arguments(add, sums, c, static_cast<cl_uint>(cells), static_cast<cl_uint>(slices));
  lab.queue.enqueueNDRangeKernel(add, cl::NullRange, divide_up(cells, group_size) * group_size,
                                 group_size);
}

void multiply_blocks(cltutor::Lab& lab, const Product& product) {
  const auto& [m, n, k, a, b, c] = product;
  // A strip of A should stay in the first-level cache, and a block's panels in the second.
  constexpr std::size_t deepest = 512;
  constexpr std::size_t panel_cache = std::size_t{264} << 10;
  const std::size_t bytes =
      std::min<std::size_t>(panel_cache, lab.device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
  const std::size_t panel_rows = bytes / sizeof(cl_float16);
  const std::size_t panel_depth = divide_up(k, divide_up(k, std::min(deepest, panel_rows - 1)));
  const std::size_t most_panels = panel_rows / (panel_depth + 1);
  const std::size_t across = divide_up(n, most_panels * panel_width);
  // Blocks above each other pack the same panels, so there are only as many as make the number of
  // blocks a multiple of the cores.
  const std::size_t cores = lab.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const std::size_t down = cores / std::gcd(cores, across);

  cl::Kernel kernel(lab.program, "multiply_blocks");
  set_arguments(kernel, a, b, c, m, n, k, static_cast<cl_uint>(panel_depth), cl::Local(bytes));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, {across, down}, {1, 1});
}

cl::Buffer upload(cltutor::Lab& lab, std::span<const float> matrix) {
  cl::Buffer buffer(lab.context, CL_MEM_READ_ONLY, matrix.size_bytes());
  lab.queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, matrix.size_bytes(), matrix.data());
  return buffer;
}

}  // namespace

// C = A * B. `a` is m x k, `b` is k x n and `c` is m x n. All are row-major.
void sgemm(cltutor::Lab& lab, std::span<const float> a, std::span<const float> b,
           std::span<float> c, std::size_t m, std::size_t n, std::size_t k) {
  const Product product{.m = static_cast<cl_uint>(m),
                        .n = static_cast<cl_uint>(n),
                        .k = static_cast<cl_uint>(k),
                        .a = upload(lab, a),
                        .b = upload(lab, b),
                        .c = cl::Buffer(lab.context, CL_MEM_READ_WRITE, c.size_bytes())};
  if ((lab.device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0) {
    multiply_blocks(lab, product);
  } else {
    multiply_tiles(lab, product);
  }
  lab.queue.enqueueReadBuffer(product.c, CL_TRUE, 0, c.size_bytes(), c.data());
}
