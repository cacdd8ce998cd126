// Blends one sample of a brush onto one texel: turn, tint, blend, fade, and keep the locked channels.

#include "modes.wgsl"
#include "sampling.wgsl"

// Red and green hold a vector, from −1 to 1.
fn turn_normal(brush: Brush, s: vec4f) -> vec4f {
  let vector = 2.0 * s.rg - FULL;
  let turned = brush.turn.xy * vector.x + brush.turn.zw * vector.y;
  return vec4f(nearest((turned.xyxy + FULL) * 0.5).rg, s.ba);
}

// `blend` is the caller's own function, which the host links in. Fixed point is rounded to nearest.
fn blend_defined(s: Values, d: Values) -> Values {
  return limit(Values(blend(vec4f(s) / f32(ONE), vec4f(d) / f32(ONE)) * f32(ONE) + f32(FULL > 1) / 2));
}

fn blend_wide(entry: Entry, brush: Brush, s: vec4f, d: vec4f) -> vec4f {
  let blend = blend_of(entry);
  let opacity = Value(brush.opacity);
  let linear_light = has(brush, LINEAR_LIGHT);
  let below = widen(d, linear_light);
  var above = widen(s, linear_light);
  // The blends that pick texels, and the caller's, have no alpha to scale: opacity fades to their result.
  if (picks(blend) || blend == DEFINED) {
    let picked = widen(blend_exact(blend, threshold_of(entry), s, d), linear_light);
    let result = select(picked, blend_defined(above, below), blend == DEFINED);
    return narrow(select(lerp(below, result, opacity), fade(below, result, opacity), blend == CUTOUT), linear_light);
  }
  above.a = times(above.a, opacity);
  // An infinity or a NaN does not show through opaque paint.
  let hidden = above.a >= ONE && !is_finite(d);
  return select(narrow(composite(blend, above, select(below, Values(), hidden)), linear_light), d, above.a <= 0);
}

// `share` is how much of the texel the patch covers, in 65536ths.
fn blend_share(entry: Entry, brush: Brush, s: vec4f, d: vec4f, share: f32) -> vec4f {
  let blend = blend_of(entry);
  let linear_light = has(brush, LINEAR_LIGHT);
  let exact = picks(blend) || (blend == OVER && !linear_light);
  var result: vec4f;
  if (is_fill(entry) || (exact && Value(brush.opacity) == ONE)) {
    result = blend_exact(blend, threshold_of(entry), s, d);
  } else {
    result = blend_wide(entry, brush, s, d);
  }
  if (share < 65536.0) {
    return narrow(fade(widen(d, linear_light), widen(result, linear_light), share_value(share)), linear_light);
  }
  return result;
}

fn blend_texel(entry: Entry, brush: Brush, sampled: vec4f, below: vec4f, share: f32) -> vec4f {
  let tinted = modulate(select(sampled, turn_normal(brush, sampled), has(brush, NORMALS)), brush.colour);
  let data = has(brush, DATA);
  // A defined blend gets four channels of data at once. Any other takes the fourth afterwards, as a grey.
  let together = data && blend_of(entry) == DEFINED;
  var s = tinted;
  var d = below;
  if (has(brush, NO_ALPHA) && !together) {
    s.a = alpha_of(brush, select(tinted, sampled, data));
    d.a = FULL;
  }
  var result: vec4f;
  for (var i = 0; i <= i32(data && !together); i++) {
    let blended = blend_share(entry, brush, s, d, share);
    result = select(vec4f(result.rgb, blended.r), blended, i == 0);
    s = vec4f(select(tinted.aaa, brush.colour.aaa, has(brush, COVERS)), s.a);
    d = vec4f(below.aaa, FULL);
  }
  let locked = vec4(has(brush, 1u), has(brush, 2u), has(brush, 4u), has(brush, 8u));
  return quantize(select(result, below, locked));
}

// An opacity times the red of a mask's texel.
fn masked(opacity: Value, loaded: vec4f) -> Value {
  return times(opacity, widen(to_texel(saturate(loaded)), false).r);
}
