// How an invocation of a tile kernel finds its texels and their patches. It owns a column of ROWS
// texels, and its neighbours own neighbouring columns. A dispatch covers one tile in x and y, and
// counts jobs in z. So a workgroup reads one list in step, which GPUs do with scalar loads.
// A lone patch is one job, whose "tile" is the patch itself and may have any size.

#include "patches.wgsl"
#include "tiles.wgsl"

// The jobs of one dispatch. A batch takes several rounds when its tiles' copies fill several textures.
struct Round {
  first_job: u32,
  first_slot: u32, // the slot that lies first in this round's texture
}

@group(0) @binding(0) var<uniform> this_round: Round;
@group(0) @binding(1) var<storage> jobs: array<Job>;
@group(0) @binding(2) var<storage> list: array<Entry>;

override GROUP_WIDTH: u32;
override GROUP_HEIGHT: u32;
override ROWS: u32;

alias Texels = array<vec4f, ROWS>;

// A set of a column's texels has a bit for each, the top one lowest.
const ALL_ROWS = (1u << ROWS) - 1u;

// A loop over a column's list compares its counter with a `let`, and with nothing else. Chrome's compiler
// can then tell that the loop ends, and adds no counter of its own.
struct Column {
  top: vec2u,      // on the surface
  saved_at: vec2u, // in the texture of saved tiles
  first: u32,      // its job's range of the list, which is empty if the job is padding
  end: u32,
}

fn column_at(group: vec3u, thread: vec3u) -> Column {
  let job = jobs[this_round.first_job + group.z];
  let in_tile = (group.xy * vec2u(GROUP_WIDTH, GROUP_HEIGHT) + thread.xy) * vec2u(1u, ROWS);
  let saved_at = slot_corner(job.slot - this_round.first_slot) + in_tile;
  return Column(unpack_pair(job.corner) + in_tile, saved_at, job.first, job.end);
}

// From a patch's corner to the top of a column. It wraps below zero.
fn offset_in(entry: Entry, column: Column) -> vec2u {
  return column.top - vec2u(unpack_signed_pair(entry.corner));
}

// Whether a patch covers any of a column. Most entries fail this, so it is kept to two comparisons.
fn touches(entry: Entry, column: Column) -> bool {
  let margin = vec2u(0u, ROWS - 1u);
  return all(offset_in(entry, column) + margin < unpack_pair(entry.size) + margin);
}

// The rows that a patch covers, of a column that it touches.
fn rows_under(entry: Entry, column: Column) -> u32 {
  let y = i32(offset_in(entry, column).y);
  let end = u32(min(i32(unpack_pair(entry.size).y) - y, i32(ROWS)));
  return (1u << end) - (1u << u32(max(-y, 0)));
}

fn has_row(rows: u32, row: u32) -> bool {
  return (rows & (1u << row)) != 0u;
}

// A load outside the texture gives any value. Callers ignore those rows, which costs less than a branch.
fn load_column(texture: texture_2d<f32>, top: vec2u) -> Texels {
  var loaded: Texels;
  for (var row = 0u; row < ROWS; row++) {
    loaded[row] = textureLoad(texture, top + vec2u(0u, row), 0);
  }
  return loaded;
}
