// Paints one patch on some rows of a column, in a batch with brush options: sample, turn, tint, blend.

#include "modes.wgsl"
#include "sampling.wgsl"

// A patch without a brush gets one that changes nothing.
fn brush_of(entry: Entry) -> Brush {
  if ((entry.mode & BRUSHED) != 0u) {
    return brushes[entry.source];
  }
  var brush: Brush;
  brush.colour = vec4f(FULL);
  brush.source_at = entry.source;
  brush.opacity = f32(ONE);
  return brush;
}

// Red and green hold a vector, from −1 to 1.
fn turn_normal(brush: Brush, s: vec4f) -> vec4f {
  let vector = 2.0 * s.rg - FULL;
  let turned = brush.turn.xy * vector.x + brush.turn.zw * vector.y;
  return vec4f(nearest((turned + FULL) * 0.5), s.ba);
}

fn blend_wide(entry: Entry, brush: Brush, s: vec4f, d: vec4f) -> vec4f {
  let blend = blend_of(entry);
  let opacity = Value(brush.opacity);
  let linear_light = has(brush, LINEAR_LIGHT);
  let below = widen(d, linear_light);
  // The blends that pick texels have no alpha to scale: opacity fades to their result.
  if (picks(blend)) {
    let picked = widen(blend_exact(blend, threshold_of(entry), s, d), linear_light);
    return narrow(select(lerp(below, picked, opacity), fade(below, picked, opacity), blend == CUTOUT), linear_light);
  }
  var above = widen(s, linear_light);
  above.a = times(above.a, opacity);
  // An infinity or a NaN does not show through opaque paint.
  let hidden = above.a >= ONE && !is_finite(d);
  return select(narrow(composite(blend, above, select(below, Values(), hidden)), linear_light), d, above.a <= 0);
}

fn blend_sample(entry: Entry, brush: Brush, sampled: vec4f, d: vec4f) -> vec4f {
  let turned = select(sampled, turn_normal(brush, sampled), has(brush, NORMALS));
  let s = with_alpha(brush, modulate(turned, brush.colour));
  let blend = blend_of(entry);
  let exact = picks(blend) || (blend == OVER && !has(brush, LINEAR_LIGHT));
  if (is_fill(entry) || (exact && Value(brush.opacity) == ONE)) {
    return blend_exact(blend, threshold_of(entry), s, d);
  }
  return blend_wide(entry, brush, s, d);
}

fn paint_texel(entry: Entry, brush: Brush, offset: vec2u, below: vec4f) -> vec4f {
  var s = vec4f(FULL);
  var share = 65536.0;
  if (has(brush, ANTIALIAS)) {
    s = sample_covered(entry, brush, offset, &share);
  } else if (!is_fill(entry) && !has(brush, SOLID)) {
    var at = Point(vec2i(offset), vec2u());
    if (has(brush, MAPPED)) {
      at = map_offset(brush, offset);
      if (any(vec2u(at.whole) >= unpack_pair(brush.extent))) {
        return below;
      }
    }
    s = sample_at(entry, brush, at);
  }

  let d = with_alpha(brush, below);
  var result = blend_sample(entry, brush, s, d);
  if (share < 65536.0) {
    let linear_light = has(brush, LINEAR_LIGHT);
    let faded = fade(widen(d, linear_light), widen(result, linear_light), share_value(share));
    result = select(narrow(faded, linear_light), below, share <= 0.0);
  }
  let locked = vec4(has(brush, 1u), has(brush, 2u), has(brush, 4u), has(brush, 8u));
  return quantize(select(result, below, locked));
}

fn paint(entry: Entry, column: Column, rows: u32, texels: ptr<function, Texels>) {
  let brush = brush_of(entry);
  for (var row = 0u; row < ROWS; row++) {
    if (has_row(rows, row)) {
      (*texels)[row] = paint_texel(entry, brush, offset_in(entry, column) + vec2u(0u, row), (*texels)[row]);
    }
  }
}
