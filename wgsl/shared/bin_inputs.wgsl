// A batch as the host uploads it for binning.

#include "bins.wgsl"
#include "patches.wgsl"

@group(0) @binding(4) var<storage> corners: array<u32>;
// By patch. It is left empty if the batch has one stamp.
@group(0) @binding(5) var<storage> stamp_indices: array<u32>;
@group(0) @binding(6) var<storage> stamps: array<Stamp>;

fn entry_of(index: u32) -> Entry {
  let corner = corners[index];
  let stamp = stamps[select(0u, stamp_indices[index], bins.stamp_count > 1u)];
  let room = bins.surface_size - vec2u(unpack_signed_pair(corner));
  return Entry(corner, pack_pair(min(unpack_pair(stamp.size), room)), stamp.source, stamp.mode);
}
