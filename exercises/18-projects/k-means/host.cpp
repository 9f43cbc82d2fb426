#include "launch.hpp"
#include "shape.h"

// `points` and `centres` have DIMS coordinates for each, side by side.
void find_clusters(cltutor::Lab& lab, std::span<const cl_int> points, std::span<cl_int> centres,
                   std::span<cl_int> labels, cl_uint rounds) {
  const auto n = static_cast<cl_uint>(labels.size());
  const auto k = static_cast<cl_uint>(centres.size() / DIMS);
  // BEGIN YOUR CODE
  const cl::Buffer point_buffer = upload(lab, CL_MEM_READ_ONLY, std::as_bytes(points));
  const cl::Buffer centre_buffer = upload(lab, CL_MEM_READ_WRITE, std::as_bytes(centres));
  const cl::Buffer label_buffer(lab.context, CL_MEM_READ_WRITE, labels.size_bytes());
  const std::size_t total_bytes = sizeof(cl_int) * k * TOTALS;
  const cl::Buffer totals(lab.context, CL_MEM_READ_WRITE, total_bytes);

  cl::Kernel assign(lab.program, "assign");
  cl::Kernel add_up(lab.program, "add_up");
  cl::Kernel move_centres(lab.program, "move_centres");
  const cl::NDRange range(items_for(n, GROUP, GROUP));
  for (cl_uint round = 0; round < rounds; ++round) {
    lab.queue.enqueueFillBuffer(totals, cl_int{0}, 0, total_bytes);
    launch(lab, assign, range, GROUP, point_buffer, centre_buffer, label_buffer, n, k);
    launch(lab, add_up, range, GROUP, point_buffer, label_buffer, totals, n);
    launch(lab, move_centres, MAX_CENTRES, MAX_CENTRES, totals, centre_buffer, k);
  }
  lab.queue.enqueueReadBuffer(centre_buffer, CL_FALSE, 0, centres.size_bytes(), centres.data());
  lab.queue.enqueueReadBuffer(label_buffer, CL_TRUE, 0, labels.size_bytes(), labels.data());
  // END YOUR CODE
}
