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
// By tile: its reserved job, counted from 1, and its slot. A tile with 0 takes the next free job.
@group(0) @binding(4) var<storage> reserved: array<vec2u>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= tile_count()) {
    return;
  }
  let length = arrayLength(&counts);
  var total = 0u;
  for (var index = id.x; index < length; index += tile_count()) {
    total += counts[index];
  }
  if (total == 0u) {
    return;
  }

  let first = atomicAdd(&taken.entries, total);
  var place = select(vec2u(), reserved[id.x], bins.reserved_count != 0u);
  if (place.x == 0u) {
    place = atomicAdd(&taken.jobs, 1u) + vec2u(1u, 0u);
  }
  let tile = bins.corner + vec2u(id.x % bins.size.x, id.x / bins.size.x);
  jobs[place.x - 1u] = Job(pack_pair(tile * TILE), place.y, first, first + total);

  var end = first;
  for (var index = id.x; index < length; index += tile_count()) {
    if (counts[index] != 0u) {
      end += counts[index];
      counts[index] = end;
    }
  }
}
