#include <cltutor/lab.hpp>

#include <array>
#include <limits>
#include <map>
#include <numeric>

namespace {

// These repeat the sizes in kernel.cl.
constexpr std::size_t depth = 8;
constexpr std::size_t strip_rows = 6;
constexpr std::size_t panel_width = 16;
constexpr std::size_t panel_bytes = (256 + 1) * sizeof(cl_float16);

std::size_t divide_up(std::size_t count, std::size_t divisor) {
  return (count + divisor - 1) / divisor;
}

// The length of a part, if `count` is cut into at most `parts`, each a multiple of `unit`.
std::size_t part_of(std::size_t count, std::size_t parts, std::size_t unit) {
  return divide_up(count, parts * unit) * unit;
}

struct Product {
  cl_uint m = 0;
  cl_uint n = 0;
  cl_uint k = 0;
  cl::Buffer a{};
  cl::Buffer b{};
  cl::Buffer c{};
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
  // Measured on an H100: the time of a multiply-add, and the steps of k that a tile's start and
  // end are worth. A large tile is alone on its compute unit, so nothing hides those.
  double cost = 0;
  double overhead = 0;

  [[nodiscard]] std::size_t items() const { return rows / item_rows * (cols / item_cols); }
};

constexpr std::array tilings{
    Tiling{.rows = 256, .cols = 128, .item_rows = 16, .item_cols = 8, .cost = 1, .overhead = 32},
    Tiling{.rows = 128, .cols = 96, .item_rows = 8, .item_cols = 12, .cost = 1.1, .overhead = 8},
    Tiling{.rows = 64, .cols = 128, .item_rows = 8, .item_cols = 8, .cost = 1.1, .overhead = 8},
};

struct Plan {
  Tiling tiling;
  std::size_t slice_depth = 0;
};

// A rough time, in multiply-adds of the busiest compute unit.
double estimate(const Plan& plan, const Product& product, std::size_t units) {
  constexpr double waiting = 3000;  // In each step of k, whatever the number of groups.
  constexpr double launch = 1e6;
  constexpr double round_trip = 50;  // Of a float, to global memory and back.

  const Tiling& tiling = plan.tiling;
  const std::size_t slices = divide_up(product.k, plan.slice_depth);
  const std::size_t tiles = divide_up(product.m, tiling.rows) * divide_up(product.n, tiling.cols);
  const std::size_t outputs = divide_up(tiles * slices, units) * tiling.rows * tiling.cols;
  const double multiply = (outputs * tiling.cost + waiting) * (plan.slice_depth + tiling.overhead);
  if (slices == 1) return multiply;
  return multiply + launch + round_trip * slices * product.m * product.n / units;
}

// Large tiles are the fastest, but waste the most at the edges. Where there are too few tiles to
// keep all compute units busy, slices of k make more groups.
Plan best_plan(const Product& product, std::size_t units) {
  Plan best;
  double shortest = std::numeric_limits<double>::infinity();
  for (const Tiling& tiling : tilings) {
    for (std::size_t slices = 1; slices <= 4 * units; ++slices) {
      const Plan plan{tiling, part_of(product.k, slices, depth)};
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

  cl::Kernel multiply(program_for(lab, tiling, n % 4 == 0 && k % 4 == 0), "multiply_tiles");
  set_arguments(multiply, a, b, sums, m, n, k, static_cast<cl_uint>(slice_depth));
  const cl::NDRange range(divide_up(n, tiling.cols) * tiling.items(), divide_up(m, tiling.rows),
                          slices);
  lab.queue.enqueueNDRangeKernel(multiply, cl::NullRange, range, {tiling.items(), 1, 1});
  if (slices == 1) return;

  constexpr std::size_t group_size = 256;
  cl::Kernel add(lab.program, "add_slices");
  set_arguments(add, sums, c, static_cast<cl_uint>(cells), static_cast<cl_uint>(slices));
  lab.queue.enqueueNDRangeKernel(add, cl::NullRange, divide_up(cells, group_size) * group_size,
                                 group_size);
}

void multiply_blocks(cltutor::Lab& lab, const Product& product) {
  const auto& [m, n, k, a, b, c] = product;
  // A block's panels should stay in the second-level cache.
  const std::size_t most_panels =
      std::min<std::size_t>(16, lab.device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() / panel_bytes);
  const std::size_t cols = part_of(n, divide_up(n, most_panels * panel_width), panel_width);
  const std::size_t across = divide_up(n, cols);
  // Every block packs its own panels, so there are only as many as share out evenly over the cores.
  const std::size_t cores = lab.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const std::size_t rows = part_of(m, cores / std::gcd(cores, across), strip_rows);

  cl::Kernel kernel(lab.program, "multiply_blocks");
  set_arguments(kernel, a, b, c, m, n, k, static_cast<cl_uint>(rows), static_cast<cl_uint>(cols),
                cl::Local(cols / panel_width * panel_bytes));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, {divide_up(m, rows), across}, {1, 1});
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
