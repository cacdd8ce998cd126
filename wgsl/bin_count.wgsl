// An invocation counts the patches of one segment (y) that touch one tile (x). Those of the first
// segment also clear what bin_allocate.wgsl fills, so that no copy has to interrupt the pass.

#include "shared/bins.wgsl"
#include "shared/tiles.wgsl"

@group(0) @binding(1) var<storage> masks: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> taken: vec2u;
@group(0) @binding(4) var<storage, read_write> jobs: array<Job>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= tile_count()) {
    return;
  }
  if (id.y == 0u && id.x < arrayLength(&jobs)) {
    jobs[id.x] = Job();
  }
  if (all(id.xy == vec2u())) {
    taken = vec2u(bins.reserved_count, 0u);
  }
  let lines = lines_of(id.x);
  var count = vec4u();
  for (var group = id.y * bins.segment_groups; group < (id.y + 1u) * bins.segment_groups; group++) {
    count += countOneBits(masks[mask_index(group, lines.x)] & masks[mask_index(group, lines.y)]);
  }
  counts[id.y * tile_count() + id.x] = dot(count, vec4u(1u));
}
