// The wide arithmetic of the 8-bit formats, for brushes and mips: 16-bit fixed point, in which 65535
// stands for 1 and any product of two values fits 32 bits. Each step rounds to nearest, halves up.

alias Value = u32;
alias Values = vec4u;

// Entry b is the sRGB byte b in linear light; entry 256 + b is the least value that encodes as b.
@group(0) @binding(10) var<storage> srgb: array<u32, 512>;

const ONE = 65535u;

// n / d, for d below 2³⁰ and a result below 2¹⁸. GPUs have no integer divider, so floats make a guess
// and the exact remainder corrects it.
fn quotient(n: Values, d: Value) -> Values {
  let guess = Values(vec4f(n) * (1.0 / f32(d)));
  return guess + Values(2 * vec4i(n - guess * d) >= vec4i(i32(d)));
}

// n / ONE, for n up to ONE², by shifts.
fn rescale(n: Values) -> Values {
  let biased = n + 32768u;
  return (biased + (biased >> Values(16u))) >> Values(16u);
}

// The floor of the square root.
fn root(value: Value) -> Value {
  let square = value * ONE;
  let guess = min(u32(sqrt(f32(square)) + 0.5), ONE);
  return guess - u32(guess * guess > square);
}

// Holds a colour to what the format can store.
fn limit(values: Values) -> Values {
  return min(values, Values(ONE));
}

fn widen(texel: vec4f, linear_light: bool) -> Values {
  let bytes = vec4u(texel);
  if (linear_light) {
    return Values(srgb[bytes.r], srgb[bytes.g], srgb[bytes.b], bytes.a * 257u);
  }
  return bytes * 257u;
}

// Linear light is encoded by a binary search. Its length is not a constant, because a software adapter
// takes many seconds to compile it unrolled.
fn narrow(values: Values, linear_light: bool) -> vec4f {
  var found = vec4u();
  for (var bit = select(0u, 128u, linear_light); bit != 0u; bit >>= 1u) {
    let at = found + bit + 256u;
    found += vec4u(values >= Values(srgb[at.r], srgb[at.g], srgb[at.b], 0u)) * bit;
  }
  return select(round(vec4f(values) * (1.0 / 257.0)), vec4f(found), vec4(vec3(linear_light), false));
}

// A share in 65536ths, short of the whole.
fn share_value(share: f32) -> Value {
  return Value(share);
}

// A position's fraction in 65536ths. Bilinear weights take 8 bits of it, and the other boxes all 16.
fn filter_fraction(fraction: vec2u, fine: bool) -> vec2<Value> {
  return (fraction >> vec2u(16u)) & vec2u(select(0xff00u, 0xffffu, fine));
}

// A texel's colour times a weight of 24 bits, and that weight. Light has 16 bits, so there the weight gives up 8.
fn weigh(texel: vec4f, weight: f32, linear_light: bool) -> Values {
  if (linear_light) {
    return Values(widen(texel, true).rgb, 1u) * ((Value(weight) + 255u) >> 8u);
  }
  return Values(vec3u(texel.rgb), 1u) * Value(weight);
}
