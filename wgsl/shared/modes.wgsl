// The blends that work in wide arithmetic, on Values with straight alpha, from 0 to ONE.

#include "blends.wgsl"
#include "values.wgsl"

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

// W3C defines the modes from 0 to ONE. Each goes on from there without a jump, and keeps highlights.
fn screen(d: Value, s: Value) -> Value {
  return select(d + s - times(d, s), max(d, s), max(d, s) > ONE);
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
    case COLOR_DODGE: { return select(select(ratio(d, ONE - s), d, d > ONE), 0, d <= 0); }
    case COLOR_BURN: { return select(ONE - ratio(ONE - d, s), d, d >= ONE); }
    case HARD_LIGHT: { return hard_light(d, s); }
    case SOFT_LIGHT: { return select(soft_light(d, s), d, d > ONE); }
    case DIFFERENCE: { return max(d, s) - min(d, s); }
    case EXCLUSION: { return select(d + s - 2 * times(d, s), max(d, s) - min(d, s), max(d, s) > ONE); }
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
