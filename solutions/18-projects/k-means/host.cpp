#include "launch.hpp"
#include "shape.h"

// `points` and `centres` have DIMS coordinates for each, side by side.
void find_clusters(cltutor::Lab& lab, std::span<const cl_int> points, std::span<cl_int> centres,
                   std::span<cl_int> labels, cl_uint rounds) {
  const auto n = static_cast<cl_uint>(labels.size());
  const auto k = static_cast<cl_uint>(centres.size() / DIMS);
  // BEGIN YOUR CODE
  const std::vector<cl_int> zeros(std::size_t{k} * TOTALS);
  const cl::Buffer point_buffer = upload(lab, CL_MEM_READ_ONLY, std::as_bytes(points));
  const cl::Buffer centre_buffer = upload(lab, CL_MEM_READ_WRITE, std::as_bytes(centres));
  const cl::Buffer totals = upload(lab, CL_MEM_READ_WRITE, std::as_bytes(std::span(zeros)));
  const cl::Buffer label_buffer(lab.context, CL_MEM_WRITE_ONLY, labels.size_bytes());

  cl::Kernel assign(lab.program, "assign");
  cl::Kernel move_centres(lab.program, "move_centres");
  const cl::NDRange range(items_for(n, std::size_t{GROUP} * POINTS_PER_ITEM, GROUP));
  for (cl_uint round = 1; round <= rounds; ++round) {
    const cl::Buffer wanted_labels = round == rounds ? label_buffer : cl::Buffer();
    launch(lab, assign, range, GROUP, point_buffer, centre_buffer, wanted_labels, totals, n, k);
    launch(lab, move_centres, MAX_CENTRES, MAX_CENTRES, totals, centre_buffer, k);
  }
  lab.queue.enqueueReadBuffer(centre_buffer, CL_FALSE, 0, centres.size_bytes(), centres.data());
  lab.queue.enqueueReadBuffer(label_buffer, CL_TRUE, 0, labels.size_bytes(), labels.data());
  // END YOUR CODE
}
