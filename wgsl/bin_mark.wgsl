// A workgroup makes the masks of one group of patches. An invocation sets one patch's bit for each
// column and row of tiles that it touches, in workgroup memory, which starts as zeros.

#include "shared/bin_inputs.wgsl"
#include "shared/tiles.wgsl"

@group(0) @binding(1) var<storage, read_write> masks: array<u32>;

// Four words for each line of the largest texture, 16384².
var<workgroup> words: array<atomic<u32>, 4u * 2u * 16384u / TILE>;

fn mark(thread: u32, first_line: u32, last_line: u32) {
  for (var line = first_line; line <= last_line; line++) {
    atomicOr(&words[4u * line + thread / 32u], 1u << (thread % 32u));
  }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = group.x * GROUP + thread;
  if (index < bins.patch_count) {
    let entry = entry_of(index);
    let start = unpack_signed_pair(entry.corner);
    let end = start + vec2i(unpack_pair(entry.size));
    let first = vec2u(max(start, vec2i(0))) / TILE - bins.corner;
    let last = vec2u(end - 1) / TILE - bins.corner;
    mark(thread, first.x, last.x);
    mark(thread, bins.size.x + first.y, bins.size.x + last.y);
  }
  workgroupBarrier();
  for (var word = thread; word < 4u * line_count(); word += GROUP) {
    masks[4u * mask_index(group.x, 0u) + word] = atomicLoad(&words[word]);
  }
}
