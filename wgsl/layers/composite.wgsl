// Composites tiles of a layer stack. An invocation owns one texel. It runs its tile's steps, bottom layer first,
// in registers, and stores once. A group puts the texel aside, and blends its own result onto it at its end.
//
// Each step has an entry in `list`, with its blend, its texture units, and as `source` its layer's slot.

#include "../shared/blend_texel.wgsl"

struct Step {
  action: u32,
  brush: u32,   // it has the opacity, and for BLEND_COLOUR the colour
  mask_at: u32, // pair: the slot of the mask, or NO_MASK
  clipped: u32, // 1 if the texel counts as opaque, and keeps its alpha
}

const BLEND_TILE = 0u;
const BLEND_COLOUR = 1u;
const END_GROUP = 2u;
// A group starts from a clear texel, or if it passes through from the one below it.
const BEGIN_GROUP = 3u;
const BEGIN_PASSING = 4u;

const NO_MASK = 0xffffffffu;
// Two for each level of groups: one for the group, and one for layers that are clipped together in it.
const MAX_ASIDE = 32u;

@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(18) var<storage> steps: array<Step>;

fn blend_step(entry: Entry, own: Step, in_tile: vec2u, above: vec4f, below: vec4f) -> vec4f {
  var brush = brushes[own.brush];
  if (own.mask_at != NO_MASK) {
    let loaded = load_source(entry.mode >> MASK_UNIT_SHIFT, unpack_pair(own.mask_at) + in_tile);
    brush.opacity = f32(masked(Value(brush.opacity), loaded));
  }
  if (brush.opacity <= 0.0) {
    return below;
  }
  let clipped = own.clipped != 0u;
  let blended = blend_share(entry, brush, above, vec4f(below.rgb, select(below.a, FULL, clipped)), 65536.0);
  return quantize(vec4f(blended.rgb, select(blended.a, below.a, clipped)));
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  let in_tile = column.top % TILE;
  var texel = vec4f();
  var aside: array<vec4f, MAX_ASIDE>;
  var depth = 0u;
  let end = column.end;
  for (var index = column.first; index < end; index++) {
    let own = steps[index];
    let entry = list[index];
    if (own.action >= BEGIN_GROUP) {
      aside[depth] = texel;
      depth++;
      texel = select(vec4f(), texel, own.action == BEGIN_PASSING);
    } else {
      var above = brushes[own.brush].colour;
      if (own.action == BLEND_TILE) {
        above = to_texel(load_source(unit_of(entry), unpack_pair(entry.source) + in_tile));
      } else if (own.action == END_GROUP) {
        above = texel;
        depth--;
        texel = aside[depth];
      }
      texel = blend_step(entry, own, in_tile, above, texel);
    }
  }
  if (all(column.top < textureDimensions(surface))) {
    textureStore(surface, column.top, to_stored(texel));
  }
}
