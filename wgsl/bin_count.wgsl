// An invocation counts the patches of one segment (y) that touch one tile (x).

#include "shared/bins.wgsl"

@group(0) @binding(1) var<storage> masks: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= tile_count()) {
    return;
  }
  let lines = lines_of(id.x);
  var count = vec4u();
  for (var group = id.y * bins.segment_groups; group < (id.y + 1u) * bins.segment_groups; group++) {
    count += countOneBits(masks[mask_index(group, lines.x)] & masks[mask_index(group, lines.y)]);
  }
  counts[id.y * tile_count() + id.x] = dot(count, vec4u(1u));
}
