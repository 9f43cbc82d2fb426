#include "launch.hpp"
#include "shape.h"

// `photo` and `result` are rows x cols, and row-major.
void sharpen_photo(cltutor::Lab& lab, std::span<const cl_uint> photo, std::span<float> result,
                   cl_uint rows, cl_uint cols) {
  // BEGIN YOUR CODE
  const cl::Buffer colours = upload(lab, CL_MEM_READ_ONLY, std::as_bytes(photo));
  const cl::Buffer grey(lab.context, CL_MEM_READ_WRITE, result.size_bytes());
  const cl::Buffer across(lab.context, CL_MEM_READ_WRITE, result.size_bytes());
  const cl::Buffer sharp(lab.context, CL_MEM_READ_WRITE, result.size_bytes());
  const cl::Buffer peak(lab.context, CL_MEM_READ_WRITE, sizeof(cl_uint));
  lab.queue.enqueueFillBuffer(peak, cl_uint{0}, 0, sizeof(cl_uint));

  cl::Kernel make_grey(lab.program, "make_grey");
  cl::Kernel blur_rows(lab.program, "blur_rows");
  cl::Kernel sharpen(lab.program, "sharpen");
  cl::Kernel find_peak(lab.program, "find_peak");
  cl::Kernel scale(lab.program, "scale");
  const cl_uint count = rows * cols;
  const std::size_t group = GROUP_COLS * GROUP_ROWS;
  const cl::NDRange line(items_for(count, group, group));
  const cl::NDRange plane(items_for(cols, GROUP_COLS, GROUP_COLS),
                          items_for(rows, GROUP_ROWS, GROUP_ROWS));
  launch(lab, make_grey, line, group, colours, grey, count);
  launch(lab, blur_rows, plane, {GROUP_COLS, GROUP_ROWS}, grey, across, rows, cols);
  launch(lab, sharpen, plane, {GROUP_COLS, GROUP_ROWS}, grey, across, sharp, rows, cols);
  launch(lab, find_peak, line, group, sharp, peak, count);
  launch(lab, scale, line, group, sharp, peak, count);
  lab.queue.enqueueReadBuffer(sharp, CL_TRUE, 0, result.size_bytes(), result.data());
  // END YOUR CODE
}
