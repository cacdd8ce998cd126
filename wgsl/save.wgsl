// Copies tiles of a surface to slots of another texture: for blend.wgsl to read, or for undo.
// An invocation copies a column of four texels.

#include "shared/jobs.wgsl"

@group(0) @binding(11) var surface: texture_2d<f32>;
@group(0) @binding(12) var saved: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(32, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let job = job_at(group.y);
  if (job.first == job.end) {
    return;
  }
  let in_tile = column_in_tile(group.x, thread.xy);
  let top = unpack_pair(job.corner) + in_tile;
  let last = textureDimensions(surface) - 1u;

  var texels: array<vec4f, ROWS>;
  for (var row = 0u; row < ROWS; row++) {
    texels[row] = textureLoad(surface, min(top + vec2u(0u, row), last), 0);
  }
  for (var row = 0u; row < ROWS; row++) {
    textureStore(saved, slot_corner(job.slot) + in_tile + vec2u(0u, row), texels[row]);
  }
}
