// Writes a rectangle of an rgba8unorm texture to a buffer as r8, rg8 or bgra8 rows, from where it is
// copied to a texture that no kernel can write. An invocation makes one 32-bit word.

struct Pack {
  start: vec2u,
  size: vec2u,
  channels: u32, // 1, 2, or 4 for blue first
  row_words: u32,
}

@group(0) @binding(0) var<uniform> pack: Pack;
@group(0) @binding(1) var surface: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> rows: array<u32>;

fn texel(x: u32, y: u32) -> vec4f {
  return textureLoad(surface, pack.start + vec2u(min(x, pack.size.x - 1u), y), 0);
}

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = id.x * 4u / pack.channels;
  if (x >= pack.size.x || id.y >= pack.size.y) {
    return;
  }
  var bytes: vec4f;
  switch (pack.channels) {
    case 1u: { bytes = vec4f(texel(x, id.y).r, texel(x + 1u, id.y).r, texel(x + 2u, id.y).r, texel(x + 3u, id.y).r); }
    case 2u: { bytes = vec4f(texel(x, id.y).rg, texel(x + 1u, id.y).rg); }
    default: { bytes = texel(x, id.y).bgra; }
  }
  rows[id.y * pack.row_words + id.x] = pack4x8unorm(bytes);
}
