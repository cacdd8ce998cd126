// Applies patches of any blend. Core WebGPU cannot read a texture that it writes, so the texels
// below come from the copy of the touched tiles that save.wgsl has just made.
//
// An invocation owns a column of four texels. It loads them once, paints its tile's patches on them
// in registers, oldest first, and stores them once. `paint` comes from paint_plain.wgsl or
// paint_brush.wgsl.

#include "shared/gather.wgsl"
#include "shared/blends.wgsl"

@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(12) var saved: texture_2d<f32>;

// Whether so many of the batch's patches hide what is below them that looking for one pays.
override STOP_EARLY = false;

// The newest entry that replaces the whole column, or else the oldest entry.
fn first_visible(job: Job, top: vec2u) -> u32 {
  var entry = job.end - 1u;
  for (; entry > job.first; entry--) {
    let hit = hit_at(entry, top);
    if (hit.rows == ALL_ROWS && blend_of(hit.stamp) == REPLACE && hit.stamp.brush == NO_BRUSH) {
      break;
    }
  }
  return entry;
}

@compute @workgroup_size(32, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let job = job_at(group.y);
  let in_tile = column_in_tile(group.x, thread.xy);
  let top = unpack_pair(job.corner) + in_tile;
  let rows = rows_within(vec2i(top), textureDimensions(surface));
  if (job.first == job.end || rows == 0u) {
    return;
  }

  var texels: array<vec4f, ROWS>;
  for (var row = 0u; row < ROWS; row++) {
    texels[row] = to_texel(textureLoad(saved, slot_corner(job.slot) + in_tile + vec2u(0u, row), 0));
  }

  var entry = job.first;
  if (STOP_EARLY) {
    entry = first_visible(job, top);
  }
  var painted = 0u;
  for (; entry < job.end; entry++) {
    let hit = hit_at(entry, top);
    if (hit.rows == 0u) {
      continue;
    }
    painted |= hit.rows;
    for (var row = 0u; row < ROWS; row++) {
      if (has_row(hit.rows, row)) {
        texels[row] = settle(paint(hit.stamp, hit.offset + vec2u(0u, row), texels[row]));
      }
    }
  }

  for (var row = 0u; row < ROWS; row++) {
    if (has_row(painted & rows, row)) {
      textureStore(surface, top + vec2u(0u, row), to_stored(texels[row]));
    }
  }
}
