// Arithmetic on wide values, which run from 0 to ONE, built on value_fixed.wgsl or value_float.wgsl.

fn times(a: Value, b: Value) -> Value {
  return rescale(Values(a * b)).x;
}

// a / b, at most ONE.
fn ratio(a: Value, b: Value) -> Value {
  return select(quotient(Values(a * ONE), b).x, ONE, a >= b);
}

fn lerp(a: Values, b: Values, t: Value) -> Values {
  return rescale(a * (ONE - t) + b * t);
}

// `lerp` in premultiplied colour, so that a clear texel lends none of its own. If the result is clear
// there is no such colour, and each channel is mixed by itself.
fn fade(a: Values, b: Values, t: Value) -> Values {
  let share = times(b.a, t);
  let alpha = share + times(a.a, ONE - t);
  return Values(lerp(a, b, select(ratio(share, alpha), t, alpha <= 0)).rgb, alpha);
}

// Gives a vector, stored from 0 to ONE, the length 1. One with no length points straight out.
fn renormalise(v: Values) -> Values {
  let sizes = (max(2 * v, Values(ONE)) - min(2 * v, Values(ONE))) / 2;
  let squares = rescale(sizes * sizes);
  let size = root(squares.x + squares.y + squares.z);
  let unit = select(Values(ratio(sizes.x, size), ratio(sizes.y, size), ratio(sizes.z, size), 0), Values(0, 0, ONE, 0), size <= 0);
  return Values(quotient(select(ONE + unit, ONE - unit, (2 * v < Values(ONE)) & vec4(size > 0)), 2).rgb, v.a);
}
