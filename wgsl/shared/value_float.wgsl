// The wide arithmetic of the float formats: plain f32. The twin of value_fixed.wgsl.

alias Value = f32;
alias Values = vec4f;

const ONE = 1.0;

fn quotient(n: Values, d: Value) -> Values {
  return n / d;
}

fn rescale(n: Values) -> Values {
  return n;
}

fn root(value: Value) -> Value {
  return sqrt(max(value, 0.0));
}

fn limit(values: Values) -> Values {
  return values;
}

fn widen(texel: vec4f, linear_light: bool) -> Values {
  if (!linear_light) {
    return texel;
  }
  let curve = pow((max(texel.rgb, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4));
  return Values(select(curve, texel.rgb / 12.92, texel.rgb <= vec3f(0.04045)), texel.a);
}

fn narrow(values: Values, linear_light: bool) -> vec4f {
  if (!linear_light) {
    return values;
  }
  let curve = 1.055 * pow(max(values.rgb, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
  return vec4f(select(curve, values.rgb * 12.92, values.rgb <= vec3f(0.0031308)), values.a);
}

fn share_value(share: f32) -> Value {
  return share / 65536.0;
}

// The host adds half of a 65536th to each position, for the rounding that 8-bit formats do.
fn filter_fraction(fraction: vec2u, fine: bool) -> vec2<Value> {
  return vec2f(fraction) / 65536.0 - 0.5;
}

fn weigh(texel: vec4f, weight: f32, linear_light: bool) -> Values {
  return Values(widen(texel, linear_light).rgb, 1.0) * weight;
}
