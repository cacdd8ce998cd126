// An invocation lists the patches of one segment (y) that touch one tile (x), from its end backwards.

#include "shared/bin_inputs.wgsl"

@group(0) @binding(1) var<storage> masks: array<vec4u>;
@group(0) @binding(2) var<storage> ends: array<u32>;
@group(0) @binding(3) var<storage, read_write> list: array<Entry>;

var<private> entry: u32;

fn list_word(word: u32, first_patch: u32) {
  for (var bits = word; bits != 0u; bits ^= 1u << firstLeadingBit(bits)) {
    entry--;
    list[entry] = entry_of(first_patch + firstLeadingBit(bits));
  }
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= tile_count()) {
    return;
  }
  entry = ends[id.y * tile_count() + id.x];
  if (entry == 0u) {
    return;
  }
  let lines = lines_of(id.x);
  for (var done = 1u; done <= bins.segment_groups; done++) {
    let group = (id.y + 1u) * bins.segment_groups - done;
    let bits = masks[mask_index(group, lines.x)] & masks[mask_index(group, lines.y)];
    if (any(bits != vec4u())) {
      list_word(bits.w, group * GROUP + 96u);
      list_word(bits.z, group * GROUP + 64u);
      list_word(bits.y, group * GROUP + 32u);
      list_word(bits.x, group * GROUP);
    }
  }
}
