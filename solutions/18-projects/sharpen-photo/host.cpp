#include "launch.hpp"
#include "shape.h"

// `photo` and `result` are rows x cols, and row-major.
void sharpen_photo(cltutor::Lab& lab, std::span<const cl_uint> photo, std::span<float> result,
                   cl_uint rows, cl_uint cols) {
  // BEGIN YOUR CODE
  // The zero goes up together with the photo. A fill would be one more command to start.
  const cl_uint zero = 0;
  const cl::Buffer colours = upload(lab, CL_MEM_READ_ONLY, std::as_bytes(photo));
  const cl::Buffer peak = upload(lab, CL_MEM_READ_WRITE, std::as_bytes(std::span(&zero, 1)));
  const cl::Buffer sharp(lab.context, CL_MEM_READ_WRITE, result.size_bytes());

  cl::Kernel sharpen(lab.program, "sharpen");
  const cl::NDRange tiles(items_for(cols, GROUP_COLS, GROUP_COLS),
                          items_for(rows, TILE_ROWS, GROUP_ROWS));
  launch(lab, sharpen, tiles, {GROUP_COLS, GROUP_ROWS}, colours, sharp, peak, rows, cols);

  // The peak is known only when all groups are done, so this takes a launch of its own.
  cl::Kernel scale(lab.program, "scale");
  constexpr std::size_t group = 256;
  constexpr std::size_t pixels_per_item = 16;
  const cl_uint count = rows * cols;
  launch(lab, scale, items_for(count, group * pixels_per_item, group), group, sharp, peak, count);
  lab.queue.enqueueReadBuffer(sharp, CL_TRUE, 0, result.size_bytes(), result.data());
  // END YOUR CODE
}
