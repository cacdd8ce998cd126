// Texels of the 8-bit formats: whole numbers from 0 to 255, held as floats. Sums and products below
// 2²⁴ are exact in f32 on every GPU, and faster there than in integers.

const FULL = 255.0;

fn to_texel(loaded: vec4f) -> vec4f {
  return round(loaded * FULL);
}

fn to_stored(texel: vec4f) -> vec4f {
  return texel * (1.0 / FULL);
}

// The nearest texel values, with halves up.
fn nearest(values: vec4f) -> vec4f {
  return clamp(floor(values + 0.5), vec4f(), vec4f(FULL));
}

fn is_finite(texel: vec4f) -> bool {
  return true;
}

// a·b / 255, to nearest. 255 is odd, so the quotient is too far from a half for an error to matter.
fn modulate(a: vec4f, b: vec4f) -> vec4f {
  return round(a * b * (1.0 / FULL));
}

// Multiplies the colour by shade / 65535.
fn darken(texel: vec4f, shade: u32) -> vec4f {
  return vec4f(vec3f((vec3u(texel.rgb) * shade + 32767u) / 65535u), texel.a);
}

// Source-over: a = s.a + d.a·(1 − s.a), and rgb = (s.rgb·s.a + d.rgb·d.a·(1 − s.a)) / a, rounded once.
fn over(s: vec4f, d: vec4f) -> vec4f {
  let above = s.a * FULL;
  // Where both are clear, the least weight keeps d's colour and still rounds to no alpha.
  let below = max(d.a * (FULL - s.a), 1.0 - above);
  let alpha = above + below;
  // With this bias, rounding to nearest with halves up is rounding up. Division may be 2.5 ULP off,
  // so it only makes a guess, which the sign of the exact remainder corrects.
  let sum = s.rgb * above + (d.rgb * below + floor(1.0 - 0.5 * alpha));
  let guess = round(sum * (1.0 / alpha));
  return vec4f(guess + saturate(sum - guess * alpha), round(alpha * (1.0 / FULL)));
}

// `over` where d is opaque. As in `modulate`, no result lies near a half.
fn over_opaque(s: vec4f, d: vec4f) -> vec4f {
  return vec4f(round(d.rgb + (s.rgb - d.rgb) * (s.a * (1.0 / FULL))), d.a);
}

fn reaches(alpha: f32, threshold: u32) -> bool {
  return alpha >= f32(threshold);
}

// Rounds a blend's result to what the format holds, which here it is already.
fn quantize(texel: vec4f) -> vec4f {
  return texel;
}
