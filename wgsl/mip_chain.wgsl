// Rebuilds a small area of four mip levels at once: after a small edit, a dispatch for each would
// cost more than its texels. The parent's sides are multiples of 16, so the box of mip.wgsl is always
// 2×2 and never leaves a block.
//
// A workgroup takes one block of 16×16 parent texels. Each invocation makes a texel of the first
// level; then every second one, on each axis, goes on to the next. The area is given in blocks.

#include "shared/area.wgsl"
#include "shared/mip_filter.wgsl"

@group(0) @binding(1) var source_0: texture_2d<f32>;
@group(0) @binding(2) var level_1: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(3) var level_2: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(4) var level_3: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(5) var level_4: texture_storage_2d<rgba8unorm, write>;

const LEVELS = 4u;

// Each invocation's newest texel, rounded as it was stored.
var<workgroup> texels: array<array<vec4f, 8>, 8>;

fn midpoint(a: Values, b: Values) -> Values {
  return line_mean(area.mode, a, b, Values(), vec3u(1u, 1u, 0u));
}

fn box_mean(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
  let mode = area.mode;
  return to_mip(mode, midpoint(midpoint(to_wide(mode, a), to_wide(mode, b)), midpoint(to_wide(mode, c), to_wide(mode, d))));
}

fn load(at: vec2u, x: u32, y: u32) -> vec4f {
  return to_texel(textureLoad(source_0, at * 2u + vec2u(x, y), 0));
}

// Waits for the level before, and gives whether this invocation has a texel of the next.
fn halve(thread: vec2u, step: u32) -> bool {
  workgroupBarrier();
  if (any(thread % (2u * step) != vec2u())) {
    return false;
  }
  let x = thread.x;
  let y = thread.y;
  texels[y][x] = box_mean(texels[y][x], texels[y][x + step], texels[y + step][x], texels[y + step][x + step]);
  return true;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let at = (area.start + group.xy) * 8u + thread.xy;
  let own = &texels[thread.y][thread.x];
  *own = box_mean(load(at, 0u, 0u), load(at, 1u, 0u), load(at, 0u, 1u), load(at, 1u, 1u));
  textureStore(level_1, at, to_stored(*own));
  if (halve(thread.xy, 1u)) {
    textureStore(level_2, at / 2u, to_stored(*own));
  }
  if (halve(thread.xy, 2u)) {
    textureStore(level_3, at / 4u, to_stored(*own));
  }
  if (halve(thread.xy, 4u)) {
    textureStore(level_4, at / 8u, to_stored(*own));
  }
}
