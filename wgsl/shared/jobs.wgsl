// How a workgroup of a tile kernel finds its job.

#include "tiles.wgsl"

// The jobs of one dispatch. A batch takes several rounds when its copies exceed the scratch texture.
struct Round {
  first_job: u32,
  // A lone patch has no job list. Its jobs are a grid of tiles, this many across, from `corner`.
  columns: u32,
  corner: vec2u,
}

@group(0) @binding(0) var<uniform> this_round: Round;
@group(0) @binding(1) var<storage> jobs: array<Job>;

// The round's job of that index. A job with no patches is padding, and is to be skipped.
fn job_at(index: u32) -> Job {
  let number = this_round.first_job + index;
  var job: Job;
  if (this_round.columns == 0u) {
    job = jobs[number];
  } else {
    let tile = vec2u(number % this_round.columns, number / this_round.columns);
    job = Job(pack_pair(this_round.corner + tile * TILE), number, 0u, 1u);
  }
  job.slot -= this_round.first_job;
  return job;
}
