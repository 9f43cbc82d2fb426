#include "launch.hpp"
#include "shape.h"

// `power` and `temperature` are rows x cols, and row-major.
void heat_plate(cltutor::Lab& lab, std::span<const float> power, std::span<float> temperature,
                cl_uint rows, cl_uint cols, cl_uint steps) {
  const std::size_t bytes = temperature.size_bytes();
  // BEGIN YOUR CODE
  const cl::Buffer sources = upload(lab, CL_MEM_READ_ONLY, std::as_bytes(power));
  cl::Buffer now = upload(lab, CL_MEM_READ_WRITE, std::as_bytes(temperature));
  cl::Buffer next(lab.context, CL_MEM_READ_WRITE, bytes);

  cl::Kernel advance(lab.program, "advance");
  const cl::NDRange group(TILE_COLS, GROUP_ROWS);
  const cl::NDRange range(items_for(cols, TILE_COLS - 2 * RIM, TILE_COLS),
                          items_for(rows, TILE_ROWS - 2 * RIM, GROUP_ROWS));
  for (cl_uint done = 0; done < steps; done += RIM) {
    const cl_uint at_once = std::min<cl_uint>(RIM, steps - done);
    launch(lab, advance, range, group, sources, now, next, rows, cols, at_once);
    std::swap(now, next);
  }
  lab.queue.enqueueReadBuffer(now, CL_TRUE, 0, bytes, temperature.data());
  // END YOUR CODE
}
