// An invocation gives one tile, if any patch touches it, a job and a range of the list. It turns the
// count of each segment that has patches into that segment's end in the list; the others stay 0.

#include "shared/bins.wgsl"
#include "shared/tiles.wgsl"

struct Taken {
  jobs: atomic<u32>,
  entries: atomic<u32>,
}

@group(0) @binding(1) var<storage, read_write> counts: array<u32>;
@group(0) @binding(2) var<storage, read_write> taken: Taken;
@group(0) @binding(3) var<storage, read_write> jobs: array<Job>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= tile_count()) {
    return;
  }
  var total = 0u;
  for (var segment = 0u; segment < bins.segment_count; segment++) {
    total += counts[segment * tile_count() + id.x];
  }
  if (total == 0u) {
    return;
  }

  let first = atomicAdd(&taken.entries, total);
  let slot = atomicAdd(&taken.jobs, 1u);
  let tile = bins.corner + vec2u(id.x % bins.size.x, id.x / bins.size.x);
  jobs[slot] = Job(pack_pair(tile * TILE), slot, first, first + total);

  var end = first;
  for (var segment = 0u; segment < bins.segment_count; segment++) {
    let count = &counts[segment * tile_count() + id.x];
    if (*count != 0u) {
      end += *count;
      *count = end;
    }
  }
}
