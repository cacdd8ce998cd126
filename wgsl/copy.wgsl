// Fills an area from another texture, which starts at its corner: a lone replace, a save or a restore.
//
// A workgroup covers a block of 16×32 texels and an invocation four of them, all loaded before any
// is stored. Blocks are aligned on the destination, so that stores fill whole cache lines.

#include "shared/area.wgsl"

@group(0) @binding(1) var source_0: texture_2d<f32>;
@group(0) @binding(2) var surface: texture_storage_2d<rgba8unorm, write>;

const BLOCK_WIDTH = 16u;
const BLOCK_HEIGHT = 32u;

@compute @workgroup_size(16, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let extent = vec2u(BLOCK_WIDTH, BLOCK_HEIGHT);
  let top = (area.start / extent + group.xy) * extent + thread.xy;

  var texels: array<vec4f, 4>;
  for (var i = 0u; i < 4u; i++) {
    let at = clamp(top + vec2u(0u, 8u * i), area.start, area.end - 1u);
    texels[i] = textureLoad(source_0, at - area.corner, 0);
  }
  for (var i = 0u; i < 4u; i++) {
    let at = top + vec2u(0u, 8u * i);
    if (in_area(at)) {
      textureStore(surface, at, to_stored(to_texel(texels[i])));
    }
  }
}
