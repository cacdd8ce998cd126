// The targets, and a run's verdict on each. Bandwidths go by GPU time, the rest by sustained time.

import {
  BARE_COPY,
  COPIES,
  DISPATCHES,
  NO_HISTORY,
  NO_MIPS,
  OURS,
  QUADS,
  STORE_ONLY,
  UV_SPACE,
} from './names.ts';
import { rounded } from './numbers.ts';
import {
  type AdapterInfo,
  isFault,
  isLavapipe,
  type LoadResult,
  type Measurement,
  type Verdict,
} from './results.ts';
import { SPARSE_BYTES } from './sparse-stack.ts';

/** Why a target has no figure. */
class NoFigure extends Error {
  readonly outcome: Verdict['outcome'];

  constructor(reason: string, outcome: Verdict['outcome'] = 'not measured') {
    super(reason);
    this.outcome = outcome;
  }
}

type Cost = (measurement: Measurement) => number | undefined;

const TIME: Cost = ({ sustained }) => sustained?.median;
const MEMORY: Cost = ({ bytes }) => bytes;
const FRAME_DISPATCHES: Cost = ({ dispatches }) => dispatches;

/** A run's figures, as the targets ask for them. One that is missing throws `NoFigure`. */
class RunFigures {
  readonly adapter: AdapterInfo;
  /** The loads that have been asked for. */
  readonly #used = new Set<LoadResult>();
  readonly #loads: readonly LoadResult[];

  constructor(adapter: AdapterInfo, loads: readonly LoadResult[]) {
    this.adapter = adapter;
    this.#loads = loads;
  }

  of(name: string, contender = OURS, anySize = false): Measurement {
    const load = this.#loads.find((load) => load.name === name);
    const found = load?.measurements.find((it) => it.contender === contender);
    if (!load) throw new NoFigure(`${name} was not run`);
    if (!found) throw new NoFigure(`${contender} was not run on ${name}`);
    if (found.error) throw new NoFigure(`${contender} failed on ${name}`);
    if (isFault(found)) throw new NoFigure(`on ${name}`, 'wrong output');
    if (!load.full && !anySize) throw new NoFigure(`${name} was scaled down`);
    this.#used.add(load);
    return found;
  }

  time(clock: 'gpu' | 'js' | 'sustained', name: string, contender = OURS, anySize = false): number {
    const median = this.of(name, contender, anySize)[clock]?.median;
    if (!median) throw new NoFigure(`the ${clock === 'gpu' ? 'GPU' : 'host'} has no fine clock`);
    return median;
  }

  /** The size behind a figure, or the first and the last of several in the order that they ran. */
  span(): string {
    const used = this.#loads.filter((load) => this.#used.has(load));
    const sizes = [...new Set(used.map(({ size }) => size))];
    return sizes.length > 1 ? `${sizes[0]} to ${sizes.at(-1)}` : sizes[0];
  }

  /** The load itself if it ran at full size, or else its twin that is never submitted. */
  atFullSize(name: string): string {
    return this.#loads.some((load) => load.name === name && load.full) ? name : `js/${name}`;
  }

  /**
   * The most that a cost grows from one load of a curve to the next. Their names differ in a last
   * number, which with `factor` must be so many times the one before.
   */
  growth(prefix: string, cost: Cost, factor?: number): number {
    const split = ({ name }: LoadResult): string[] => name.split(/(?=\b\d+$)/);
    const loads = this.#loads.filter(({ name }) => name.startsWith(`${prefix}/`));
    const costOf = ({ name }: LoadResult): number => cost(this.of(name, OURS, true)) ?? Number.NaN;
    const steps = loads.slice(1).flatMap((load, i) => {
      const [[curve, at], [lastCurve, lastAt]] = [load, loads[i]].map(split);
      const follows = curve === lastCurve && (!factor || Number(at) === factor * Number(lastAt));
      return follows ? [costOf(load) / costOf(loads[i])] : [];
    });
    if (steps.length === 0) throw new NoFigure(`${prefix} was not run`);
    return Math.max(...steps);
  }
}

const MEETS = {
  'at least': (value: number, limit: number) => value >= limit,
  'at most': (value: number, limit: number) => value <= limit,
  'more than': (value: number, limit: number) => value > limit,
};

interface Target {
  readonly load: string;
  /** With `#` where the bound goes. */
  readonly text: string;
  readonly bound: readonly [keyof typeof MEETS, number, unit: string];
  /** Whether a software adapter can be held to it. */
  readonly anyAdapter?: boolean;
  figure(run: RunFigures): number;
}

const within = (load: string, ms: number): Target => ({
  load,
  text: '#',
  bound: ['at most', ms, ' ms'],
  figure: (run) => run.time('sustained', load),
});

const javaScript = (load: string, ms: number): Target => ({
  load,
  text: '# of JavaScript',
  bound: ['at most', ms, ' ms'],
  anyAdapter: true,
  figure: (run) => run.time('js', run.atFullSize(load)),
});

const counts = (
  load: string,
  text: string,
  most: number,
  count: (run: RunFigures) => number | undefined,
): Target => ({
  load,
  text,
  bound: ['at most', most, ''],
  anyAdapter: true,
  figure: (run) => count(run) ?? Number.NaN,
});

const faster = (load: string, rival: string, times: number): Target => ({
  load,
  text: `# as fast as ${rival}`,
  bound: ['at least', times, '×'],
  figure: (run) => run.time('sustained', load, rival) / run.time('sustained', load),
});

const bandwidth = (load: string, ceiling: string, of: string): Target => ({
  load,
  text: `# of the bandwidth of ${ceiling}`,
  bound: ['at least', 90, '%'],
  figure: (run) => (100 * run.time('gpu', of, ceiling)) / run.time('gpu', load),
});

const grows = (load: string, text: string, times: number, cost: Cost, factor?: number): Target => ({
  load,
  text,
  bound: ['at most', times, '×'],
  anyAdapter: true,
  figure: (run) => run.growth(load, cost, factor),
});

/** texpatch's time over a rival's. Both ran the same batches, so the ratio holds at any size. */
const ratio = (run: RunFigures, load: string, rival: string): number =>
  run.time('sustained', load, OURS, true) / run.time('sustained', load, rival, true);

const beats = (load: string, rival: string): Target => ({
  load,
  text: `on lavapipe, # as fast as ${rival}`,
  bound: ['more than', 1, '×'],
  anyAdapter: true,
  figure: (run) => 1 / ratio(run, load, rival),
});

const near = (load: string, rival: string, times: number): Target => ({
  load,
  text: `on lavapipe, # the time of ${rival}`,
  bound: ['at most', times, '×'],
  anyAdapter: true,
  figure: (run) => ratio(run, load, rival),
});

/** A run on any other adapter has no verdict on these. */
const LAVAPIPE_TARGETS: readonly Target[] = [
  ...['storm', 'stroke'].flatMap((name) =>
    ['replace', 'cutout', 'over'].flatMap((blend) =>
      [QUADS, DISPATCHES].map((rival) => beats(`${name}/${blend}`, rival)),
    ),
  ),
  near('scatter/replace', QUADS, 1.2),
  near('scatter/cutout', QUADS, 1.2),
  near('scatter/over', QUADS, 2),
  near('storm/history', NO_HISTORY, 1.15),
  near('strips', STORE_ONLY, 1.3),
];

const TARGETS: readonly Target[] = [
  ...['replace', 'save', 'restore'].map((name) =>
    bandwidth(`large/${name}`, BARE_COPY, 'large/replace'),
  ),
  {
    load: 'large/threshold',
    text: `# the GPU time of ${BARE_COPY}`,
    bound: ['at most', 3, '×'],
    figure: (run) =>
      run.time('gpu', 'large/threshold') / run.time('gpu', 'large/replace', BARE_COPY),
  },
  faster('storm/replace', COPIES, 500),
  ...['scatter', 'storm', 'stroke'].map((name) => faster(`${name}/over`, QUADS, 10)),
  within('storm/history', 4),
  within('million', 16),
  javaScript('calls', 2),
  javaScript('storm/replace', 0.7),
  javaScript('storm/history', 3),
  counts(
    'mixed',
    'dispatches and copies: #',
    12,
    (run) => run.of(run.atFullSize('mixed')).commands,
  ),
  within('stamp/16384', 0.3),
  {
    load: 'stamp',
    text: 'on the largest surface, # its time on 1024²',
    bound: ['at most', 1.2, '×'],
    anyAdapter: true,
    figure: (run) =>
      run.time('sustained', `stamp/${Math.min(run.adapter.maxSide, 16384)}`) /
      run.time('sustained', 'stamp/1024'),
  },
  bandwidth('strips', STORE_ONLY, 'strips'),
  javaScript('strips', 0.2),
  within('brush', 8),
  javaScript('brush', 0.3),
  counts(
    'brush',
    'dispatches a frame, besides the mips: #',
    8,
    (run) => run.of(run.atFullSize('brush'), NO_MIPS).dispatches,
  ),
  javaScript('mesh/shot', 1),
  counts(
    'mesh/volley',
    'dispatches a frame: #',
    12,
    (run) => run.of(run.atFullSize('mesh/volley')).dispatches,
  ),
  { ...faster('mesh/decals', UV_SPACE, 10), anyAdapter: true },
  {
    ...within('startup', 150),
    // Later devices may find the kernel in a driver's cache, so the very first counts too.
    figure: (run) => Math.max(run.of('startup').first ?? 0, run.time('sustained', 'startup')),
  },
  counts('startup', 'pipelines compiled: #', 1, (run) => run.of('startup', OURS, true).pipelines),
  grows('sweep/count', '10× the patches take # the time', 12, TIME, 10),
  grows('sweep/count', '10× the patches take # the GPU memory', 12, MEMORY, 10),
  grows('sweep/brush/frames', 'in a stroke 16× as long, a frame takes # the time', 1.2, TIME),
  counts(
    'sweep/brush/frames',
    'in a stroke 16× as long, dispatches a frame: #',
    8,
    (run) => run.of('sweep/brush/frames/128').dispatches,
  ),
  grows('sweep/brush/frames', 'a stroke 16× as long takes # the GPU memory', 16, MEMORY),
  grows('sweep/brush/side', 'on the largest surface, a frame takes # the time', 1.2, TIME),
  grows(
    'sweep/brush/side',
    'on the largest surface, a frame takes # the dispatches',
    1,
    FRAME_DISPATCHES,
  ),
  grows('sweep/brush/side', 'on the largest surface, a stroke takes # the GPU memory', 1, MEMORY),
  grows('sweep/blur', '4× the radius takes # the time', 4.8, TIME, 4),
  javaScript('sweep/mesh/500000', 1000),
  {
    load: 'sweep/mesh/500000',
    text: "# of JavaScript's memory",
    bound: ['at most', 100, ' MB'],
    anyAdapter: true,
    figure(run) {
      const { hostBytes } = run.of('sweep/mesh/500000');
      if (hostBytes === undefined) throw new NoFigure('only Node tells it');
      return hostBytes / 1e6;
    },
  },
  grows('sweep/mesh', '10× the triangles take # the time', 15, TIME, 10),
  counts(
    'sweep/layers/frame',
    'under 32 layers, dispatches a frame: #',
    12,
    (run) => run.of('sweep/layers/frame/2048').dispatches,
  ),
  grows('sweep/layers/frame', 'on the largest stack, a frame takes # the time', 1.2, TIME),
  grows(
    'sweep/layers/frame',
    'on the largest stack, a frame takes # the dispatches',
    1,
    FRAME_DISPATCHES,
  ),
  grows('sweep/layers/hide', 'on the largest stack, hiding a layer takes # the time', 1.2, TIME),
  {
    load: 'sweep/layers/sparse',
    text: '# the painted tiles in GPU memory, besides the output',
    bound: ['at most', 1.5, '×'],
    anyAdapter: true,
    figure: (run) => (run.of('sweep/layers/sparse').bytes ?? Number.NaN) / SPARSE_BYTES,
  },
];

export function judge(adapter: AdapterInfo, loads: readonly LoadResult[]): Verdict[] {
  const targets = isLavapipe(adapter) ? [...LAVAPIPE_TARGETS, ...TARGETS] : TARGETS;
  return targets.map(({ load, text, bound: [side, limit, unit], anyAdapter, figure }): Verdict => {
    const run = new RunFigures(adapter, loads);
    const target = text.replace('#', `${side} ${limit}${unit}`);
    try {
      if (adapter.software && !anyAdapter) throw new NoFigure('needs a GPU');
      const value = figure(run);
      const outcome = MEETS[side](value, limit) ? 'met' : 'missed';
      return { load, target, outcome, found: rounded(value) + unit, size: run.span() };
    } catch (error) {
      if (!(error instanceof NoFigure)) throw error;
      return { load, target, outcome: error.outcome, found: error.message };
    }
  });
}
