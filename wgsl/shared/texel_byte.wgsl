// Texels of the 8-bit formats: whole numbers from 0 to 255, held as floats. Sums and products below
// 2²⁴ are exact in f32 on every GPU, and faster there than in integers.

const FULL = 255.0;

fn to_texel(loaded: vec4f) -> vec4f {
  return round(loaded * FULL);
}

fn to_stored(texel: vec4f) -> vec4f {
  return texel * (1.0 / FULL);
}

// n / d for whole n < 2²⁴, to nearest with halves up. Division may be 2.5 ULP off, so it only makes
// a guess, which the exact remainder corrects.
fn divide(n: vec4f, d: vec4f) -> vec4f {
  let guess = floor(n * (1.0 / d));
  return guess + step(d, 2.0 * (n - guess * d));
}

fn reaches(alpha: f32, threshold: u32) -> bool {
  return alpha >= f32(threshold);
}

// Rounds a blend's result to what the format holds, which here it is already.
fn settle(texel: vec4f) -> vec4f {
  return texel;
}
