// A patch an instance, as a strip of two triangles. The pipeline's fixed function does any blending.

@group(0) @binding(0) var source: texture_2d<f32>;

override WIDTH: f32;
override HEIGHT: f32;
override PATCH_SIDE: u32;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) origin: vec2u,
}

@vertex
fn place(@builtin(vertex_index) index: u32, @location(0) origin: vec2u) -> Corner {
  let at = vec2f(origin + vec2u(index & 1u, index >> 1u) * PATCH_SIDE) / vec2f(WIDTH, HEIGHT);
  return Corner(vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0, 1.0), origin);
}

fn texel_under(corner: Corner) -> vec4f {
  return textureLoad(source, vec2u(corner.position.xy) - corner.origin, 0);
}

@fragment
fn plain(corner: Corner) -> @location(0) vec4f {
  return texel_under(corner);
}

@fragment
fn cutout(corner: Corner) -> @location(0) vec4f {
  let texel = texel_under(corner);
  if (texel.a < 0.5) {
    discard;
  }
  return texel;
}
