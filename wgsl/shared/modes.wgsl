// The blends that work in wide arithmetic, on Values with straight alpha, from 0 to ONE.

#include "blends.wgsl"

const ERASE = 4u;
const ADD = 5u;
const MULTIPLY = 6u;
const SCREEN = 7u;
const OVERLAY = 8u;
const DARKEN = 9u;
const LIGHTEN = 10u;
const COLOR_DODGE = 11u;
const COLOR_BURN = 12u;
const HARD_LIGHT = 13u;
const SOFT_LIGHT = 14u;
const DIFFERENCE = 15u;
const EXCLUSION = 16u;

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

fn screen(d: Value, s: Value) -> Value {
  return d + s - times(d, s);
}

fn hard_light(d: Value, s: Value) -> Value {
  if (2 * s <= ONE) {
    return times(d, 2 * s);
  }
  return screen(d, 2 * s - ONE);
}

fn soft_light(d: Value, s: Value) -> Value {
  if (2 * s <= ONE) {
    return d - times(times(ONE - 2 * s, d), ONE - d);
  }
  let lifted = select(root(d), times(4 * d, ONE + times(4 * d, d) - 3 * d), 4 * d <= ONE);
  return d + times(2 * s - ONE, lifted - d);
}

// B(Cb, Cs) of W3C Compositing and Blending Level 1, for one channel.
fn separable(blend: u32, d: Value, s: Value) -> Value {
  switch (blend) {
    case MULTIPLY: { return times(d, s); }
    case SCREEN: { return screen(d, s); }
    case OVERLAY: { return hard_light(s, d); }
    case DARKEN: { return min(d, s); }
    case LIGHTEN: { return max(d, s); }
    case COLOR_DODGE: { return select(ratio(d, ONE - s), 0, d <= 0); }
    case COLOR_BURN: { return select(ONE - ratio(ONE - d, s), ONE, d >= ONE); }
    case HARD_LIGHT: { return hard_light(d, s); }
    case SOFT_LIGHT: { return soft_light(d, s); }
    case DIFFERENCE: { return max(d, s) - min(d, s); }
    case EXCLUSION: { return d + s - 2 * times(d, s); }
    default: { return s; }
  }
}

// Lays s, with an alpha above 0, on d.
fn composite(blend: u32, s: Values, d: Values) -> Values {
  if (blend == ERASE) {
    return Values(d.rgb, times(d.a, ONE - s.a));
  }
  if (blend == ADD) {
    // Porter and Duff's "lighter": the premultiplied colours add up, and so do the alphas.
    let alpha = min(s.a + d.a, ONE);
    return Values(limit(quotient(s * s.a, alpha) + quotient(d * d.a, alpha)).rgb, alpha);
  }
  var colour = s;
  if (blend != OVER) {
    let mixed = Values(separable(blend, d.r, s.r), separable(blend, d.g, s.g), separable(blend, d.b, s.b), 0);
    colour = lerp(s, limit(mixed), d.a);
  }
  let alpha = s.a + times(d.a, ONE - s.a);
  return Values(lerp(d, colour, ratio(s.a, alpha)).rgb, alpha);
}
