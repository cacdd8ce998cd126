// Texels of the float formats: the values themselves. The twin of texel_byte.wgsl.

const FULL = 1.0;
override HALF = false;

fn to_texel(loaded: vec4f) -> vec4f {
  return loaded;
}

fn to_stored(texel: vec4f) -> vec4f {
  return settle(texel);
}

fn divide(n: vec4f, d: vec4f) -> vec4f {
  return n / d;
}

// The allowance lets an 8-bit source's alpha, loaded as a float, reach its own byte value.
fn reaches(alpha: f32, threshold: u32) -> bool {
  return alpha * 255.0 >= f32(threshold) - 1.0 / 4096.0;
}

// Rounds to the nearest half float, ties to even. A store may round or truncate, and may turn an
// overflow into NaN, so it is only ever given values that it can hold.
fn settle(texel: vec4f) -> vec4f {
  if (!HALF) {
    return texel;
  }
  let held = clamp(texel, vec4f(-65504.0), vec4f(65504.0));
  let exponent = max(frexp(held).exp, vec4i(-13)) - 11;
  return ldexp(round(ldexp(held, -exponent)), exponent);
}
