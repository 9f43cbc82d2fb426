#define GROUP 64

// For your constants and functions.
// BEGIN YOUR CODE
#define DIMENSIONS ${dimensions}
#define FIELDS (DIMENSIONS + 1)

float distance_between(const float* point, __local const float* site) {
  float total = 0.0f;
  for (uint k = 0; k < DIMENSIONS; ++k) {
    const float p = point[k];
    const float s = site[k];
    const float gap = ${gap.code};
    ${metric.step}
  }
  return ${metric.result};
}
// END YOUR CODE

// It runs in groups of GROUP, with a work-item for each point and some to spare.
__kernel void all_pairs(__global const float* points, uint n, __global const float* sites, uint m,
                        __global float* out) {
  // BEGIN YOUR CODE
  __local float tile[GROUP][FIELDS];
  // A spare work-item still helps to fill the tiles, so it borrows the last point.
  const size_t i = min(get_global_id(0), (size_t)n - 1);
  float point[DIMENSIONS];
  for (uint k = 0; k < DIMENSIONS; ++k) point[k] = points[${points.code}];

  ${combination.start}
  for (uint first = 0; first < m; first += GROUP) {
    const uint count = min(m - first, (uint)GROUP);
    // Neighbouring work-items fetch neighbouring values.
    for (uint at = get_local_id(0); at < count * FIELDS; at += GROUP) {
      const uint place = ${sites.place};
      const uint k = ${sites.k};
      const size_t j = first + place;
      tile[place][k] = sites[${sites.code}];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint place = 0; place < count; ++place) {
      const float d = distance_between(point, tile[place]);
      const float w = tile[place][DIMENSIONS];
      const float term = ${term.code};
      ${combination.step}
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // The next tile overwrites this one.
  }
  if (get_global_id(0) < n) out[i] = ${combination.result};
  // END YOUR CODE
}
