// Texels of the float formats: the values themselves. The twin of texel_byte.wgsl.

const FULL = 1.0;
override HALF: bool;

fn to_texel(loaded: vec4f) -> vec4f {
  return loaded;
}

fn to_stored(texel: vec4f) -> vec4f {
  return quantize(texel);
}

fn nearest(values: vec4f) -> vec4f {
  return values;
}

// By the exponent's bits, because a compiler may assume that no float is infinite or NaN.
fn is_finite(texel: vec4f) -> bool {
  return all((bitcast<vec4u>(texel) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
}

fn modulate(a: vec4f, b: vec4f) -> vec4f {
  return a * b;
}

fn darken(texel: vec4f, shade: u32) -> vec4f {
  return vec4f(texel.rgb * (f32(shade) / 65535.0), texel.a);
}

fn over(s: vec4f, d: vec4f) -> vec4f {
  let below = d.a * (1.0 - s.a);
  let alpha = s.a + below;
  let mixed = select(vec4f((s.rgb * s.a + d.rgb * below) / alpha, alpha), d, (s.a == 0.0) | (alpha == 0.0));
  // Zero times an infinite d would be NaN.
  return select(mixed, s, s.a == 1.0);
}

fn over_opaque(s: vec4f, d: vec4f) -> vec4f {
  let mixed = select(s.rgb * s.a + d.rgb * (1.0 - s.a), d.rgb, s.a == 0.0);
  return vec4f(select(mixed, s.rgb, s.a == 1.0), d.a);
}

// The allowance lets an 8-bit source's alpha, loaded as a float, reach its own byte value.
fn reaches(alpha: f32, threshold: u32) -> bool {
  return alpha * 255.0 >= f32(threshold) - 1.0 / 4096.0;
}

// Rounds to the nearest half float, ties to even. A store may round or truncate, and may turn an
// overflow into NaN, so it is only ever given values that it can hold.
fn quantize(texel: vec4f) -> vec4f {
  if (!HALF) {
    return texel;
  }
  let held = clamp(texel, vec4f(-65504.0), vec4f(65504.0));
  let exponent = max(frexp(held).exp, vec4i(-13)) - 11;
  return ldexp(round(ldexp(held, -exponent)), exponent);
}
