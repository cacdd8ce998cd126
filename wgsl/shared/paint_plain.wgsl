// One texel of one patch, in a batch without brush options. Such a batch compiles none of them.

fn paint(stamp: Stamp, offset: vec2u, d: vec4f) -> vec4f {
  return blend_exact(blend_of(stamp), threshold_of(stamp), stamp_texel(stamp, offset), d);
}
