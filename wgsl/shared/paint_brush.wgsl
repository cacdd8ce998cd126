// Paints one patch on some rows of a column, in a batch with brush options: mask, sample and blend.

#include "blend_texel.wgsl"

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

fn paint_texel(entry: Entry, unmasked: Brush, offset: vec2u, below: vec4f) -> vec4f {
  var brush = unmasked;
  if (has(brush, MASKED)) {
    brush.opacity = f32(masked(Value(brush.opacity), load_source(entry.mode >> MASK_UNIT_SHIFT, unpack_pair(brush.mask_at) + offset)));
    if (brush.opacity <= 0.0) {
      return below;
    }
  }

  var s = vec4f(FULL);
  var share = 65536.0;
  if (has(brush, ANTIALIAS)) {
    s = sample_covered(entry, brush, offset, &share);
    if (share <= 0.0) {
      return below;
    }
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
  return blend_texel(entry, brush, s, below, share);
}

fn paint(entry: Entry, column: Column, rows: u32, texels: ptr<function, Texels>) {
  let brush = brush_of(entry);
  for (var row = 0u; row < ROWS; row++) {
    if (has_row(rows, row)) {
      (*texels)[row] = paint_texel(entry, brush, offset_in(entry, column) + vec2u(0u, row), (*texels)[row]);
    }
  }
}
