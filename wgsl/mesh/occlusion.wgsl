// Whether a triangle lies between the projector and a point. The test is exact at any size, where a depth
// map would have texels of its own.

#include "facets.wgsl"

// A projection's grid divides the front of its box into square cells. It starts with the binary logarithm of
// their side. Next come the bounds of each cell's list, the lists, and the triangles. Indices count from its start.
//
// A triangle is its bounds as two pairs, three edge functions (x, y, 1) and its plane (x, y, z, 1). These take
// coarse points, counted from the box's centre, so that their sums fit 32 bits.
@group(0) @binding(17) var<storage> occluders: array<u32>;

const COARSE_SHIFT = 7u;
const HALF_COARSE = 0x4000u;
// The largest term of a plane's normal.
const PLANE_UNIT = 0x2000u;
// A point is hidden only if it lies so many coarse steps behind a triangle. So neighbours do not hide each other.
const DEPTH_BIAS = 32u;

fn terms_at(index: u32) -> vec3i {
  return vec3i(vec3u(occluders[index], occluders[index + 1u], occluders[index + 2u]));
}

fn hides(start: u32, point: vec3i, bias: i32) -> bool {
  let coarse = vec2u(point.xy);
  if (any(coarse < unpack_pair(occluders[start])) || any(coarse > unpack_pair(occluders[start + 1u]))) {
    return false;
  }
  let flat = vec3i(point.xy - i32(HALF_COARSE), 1);
  let edges = vec3i(dot(terms_at(start + 2u), flat), dot(terms_at(start + 5u), flat), dot(terms_at(start + 8u), flat));
  let normal = terms_at(start + 11u);
  let at_front = dot(normal, vec3i(flat.xy, -i32(HALF_COARSE))) + i32(occluders[start + 14u]);
  // The part of a triangle that lies in front of the box hides nothing.
  return all(edges >= vec3i()) && at_front <= bias && at_front + normal.z * point.z > bias;
}

fn is_hidden(grid: u32, place: Place) -> bool {
  if (grid == 0u) {
    return false;
  }
  let point = place.nearest.xyz >> vec3u(COARSE_SHIFT);
  let bias = (i32(DEPTH_BIAS) + (place.slack >> COARSE_SHIFT)) * i32(PLANE_UNIT);
  let shift = occluders[grid];
  let cell = vec2u(point.xy) >> vec2u(shift);
  let bounds = grid + 1u + cell.y * ((2u * HALF_COARSE) >> shift) + cell.x;
  let end = occluders[bounds + 1u];
  var hidden = false;
  for (var index = occluders[bounds]; index < end; index++) {
    hidden |= hides(grid + occluders[grid + index], point, bias);
  }
  return hidden;
}

fn is_seen(facet: Facet, place: Place) -> bool {
  return place.found && in_box(place.nearest.xyz) && !is_hidden(facet.grid, place);
}
