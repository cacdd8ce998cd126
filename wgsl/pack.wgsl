// Writes a rectangle of an rgba8unorm texture to a buffer as r8, rg8 or bgra8 rows, from where it is
// copied to a texture that no kernel can write. An invocation makes one 32-bit word.
//
// The area's mode is the number of channels. Its width takes in the padding of a row, which may
// lie outside the texture and get any value.

#include "shared/area.wgsl"

@group(0) @binding(1) var source_0: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> rows: array<u32>;

fn load(at: vec2u, x: u32) -> vec4f {
  return textureLoad(source_0, at + vec2u(x, 0u), 0);
}

const PACK_WIDTH = 32u;
const PACK_HEIGHT = 4u;

@compute @workgroup_size(PACK_WIDTH, PACK_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let per_word = 4u / area.mode;
  let at = area.start + id.xy * vec2u(per_word, 1u);
  if (!in_area(at)) {
    return;
  }
  var bytes: vec4f;
  switch (area.mode) {
    case 1u: { bytes = vec4f(load(at, 0u).r, load(at, 1u).r, load(at, 2u).r, load(at, 3u).r); }
    case 2u: { bytes = vec4f(load(at, 0u).rg, load(at, 1u).rg); }
    default: { bytes = load(at, 0u).bgra; }
  }
  let row_words = (area.end.x - area.start.x) / per_word;
  rows[id.y * row_words + id.x] = pack4x8unorm(bytes);
}
