// Applies patches that never look at what is below them: replace, cutout and fill.
//
// An invocation owns a column of four texels. It walks its tile's list from the newest patch down,
// keeps the first texel that lands on each row, and stops when all four are settled. Each texel is
// stored once or not at all, and the surface is never read.

#include "shared/gather.wgsl"

@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(32, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let job = job_at(group.y);
  let top = unpack_pair(job.corner) + column_in_tile(group.x, thread.xy);
  let rows = rows_within(vec2i(top), textureDimensions(surface));

  var texels: array<vec4f, ROWS>;
  var open = rows;
  for (var entry = job.end; entry > job.first && open != 0u; entry--) {
    let hit = hit_at(entry - 1u, top);
    let wanted = hit.rows & open;
    if (wanted == 0u) {
      continue;
    }
    for (var row = 0u; row < ROWS; row++) {
      if (has_row(wanted, row)) {
        texels[row] = stamp_texel(hit.stamp, hit.offset + vec2u(0u, row));
      }
    }
    // Only a cutout has a threshold above 0. Testing apart from loading keeps four loads in flight.
    let threshold = threshold_of(hit.stamp);
    for (var row = 0u; row < ROWS; row++) {
      open &= ~select(0u, wanted & (1u << row), threshold == 0u || reaches(texels[row].a, threshold));
    }
  }

  for (var row = 0u; row < ROWS; row++) {
    if (has_row(rows & ~open, row)) {
      textureStore(surface, top + vec2u(0u, row), to_stored(texels[row]));
    }
  }
}
