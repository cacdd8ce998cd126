// An invocation lists the patches of one segment (y) that touch one tile (x), from its end backwards.

#include "shared/bin_inputs.wgsl"

@group(0) @binding(1) var<storage> masks: array<vec4u>;
// As bin_allocate.wgsl leaves them: where each segment ends in the list.
@group(0) @binding(2) var<storage> counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> list: array<Entry>;

// The highest of a group's 128 bits that is set.
fn last_bit(bits: vec4u) -> u32 {
  let by_word = select(vec4u(), firstLeadingBit(bits) + vec4u(0u, 32u, 64u, 96u), bits != vec4u());
  return max(max(by_word.x, by_word.y), max(by_word.z, by_word.w));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= tile_count()) {
    return;
  }
  var entry = counts[id.y * tile_count() + id.x];
  if (entry == 0u) {
    return;
  }
  let lines = lines_of(id.x);
  for (var done = 1u; done <= bins.segment_groups; done++) {
    let group = (id.y + 1u) * bins.segment_groups - done;
    var bits = masks[mask_index(group, lines.x)] & masks[mask_index(group, lines.y)];
    while (any(bits != vec4u())) {
      let bit = last_bit(bits);
      bits ^= select(vec4u(), vec4u(1u << (bit % 32u)), vec4u(bit / 32u) == vec4u(0u, 1u, 2u, 3u));
      entry--;
      list[entry] = entry_of(group * GROUP + bit);
    }
  }
}
