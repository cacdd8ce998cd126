// Paints one patch on some rows of a column, in a batch without brush options. Every row is blended,
// and the result selected, so that there is no branch per row.

#include "styles.wgsl"

// Whether `over` has a second path, without a division, for a column that is opaque.
override OPAQUE_PATH: bool;

fn is_opaque(texels: Texels) -> bool {
  var opaque = true;
  for (var row = 0u; row < ROWS; row++) {
    opaque &= texels[row].a == FULL;
  }
  return opaque;
}

fn paint(entry: Entry, column: Column, rows: u32, texels: ptr<function, Texels>) {
  var sources = source_column(entry, column);
  for (var row = 0u; row < ROWS; row++) {
    sources[row] = to_texel(sources[row]);
  }
  if (OPAQUE_PATH && is_opaque(*texels)) {
    for (var row = 0u; row < ROWS; row++) {
      let s = vec4f(sources[row].rgb, select(0.0, sources[row].a, has_row(rows, row)));
      (*texels)[row] = quantize(over_opaque(s, (*texels)[row]));
    }
    return;
  }
  for (var row = 0u; row < ROWS; row++) {
    let d = (*texels)[row];
    let blended = blend_exact(blend_of(entry), threshold_of(entry), sources[row], d);
    (*texels)[row] = select(d, quantize(blended), has_row(rows, row));
  }
}
