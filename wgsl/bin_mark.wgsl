// An invocation sets one patch's bit in the mask of each column and row of tiles that it touches.

#include "shared/bins.wgsl"
#include "shared/patches.wgsl"
#include "shared/tiles.wgsl"

@group(0) @binding(1) var<storage, read_write> masks: array<atomic<u32>>;

fn mark(index: u32, first_line: u32, last_line: u32) {
  for (var line = first_line; line <= last_line; line++) {
    atomicOr(&masks[mask_index(index / GROUP, line) * 4u + index % GROUP / 32u], 1u << (index % 32u));
  }
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= bins.patch_count) {
    return;
  }
  let placed = patches[id.x];
  let start = unpack_signed_pair(placed.corner);
  let end = start + vec2i(unpack_pair(stamps[placed.stamp].size));
  let first = vec2u(max(start, vec2i(0))) / TILE - bins.corner;
  let last = min(vec2u(end - 1) / TILE - bins.corner, bins.size - 1u);
  mark(id.x, first.x, last.x);
  mark(id.x, bins.size.x + first.y, bins.size.x + last.y);
}
