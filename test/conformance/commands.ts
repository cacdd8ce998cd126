// Random programs for the property tests: scenes, and sequences of commands on them.

import fc from 'fast-check';
import { BLENDS as NUMBERS } from '../../src/common/blends.ts';

export const EXACT_BLENDS = ['replace', 'threshold', 'cutout', 'over'];
export const BLENDS = Object.keys(NUMBERS);
/** Those up to the separable modes of W3C, which some cases give a kernel each. modes.ts has the rest. */
export const BASIC_BLENDS = BLENDS.slice(0, BLENDS.indexOf('subtract'));
export const FURTHER_BLENDS = BLENDS.slice(BASIC_BLENDS.length);
/** They need red, green and blue. */
export const COLOUR_BLENDS = ['hue', 'saturation', 'color', 'luminosity', 'normal-map'];

const between = (min, max) => fc.integer({ min, max });
const some = (fields, requiredKeys = []) =>
  fc.record(fields, { requiredKeys, noNullPrototype: true });
const all = (fields) => fc.record(fields, { noNullPrototype: true });
const fraction = between(0, 1000).map((n) => n / 1000);
const byte = between(0, 255);
const seed = between(0, 2 ** 20);
const coordinate = fc.oneof(
  between(-40, 150),
  between(-160, 600).map((n) => n / 4),
);
const rect = all({
  x: between(-8, 100),
  y: between(-8, 100),
  width: between(0, 140),
  height: between(0, 140),
});
const from = all({
  x: between(-6, 12),
  y: between(-6, 12),
  width: between(0, 80),
  height: between(0, 80),
});
const scale = fc.oneof(
  fc.constantFrom(1, -1, 2, 0.5, 0.1),
  between(-250, 250).map((n) => n / 100),
);
const angle = fc.oneof(
  fc.constantFrom(Math.PI / 2, Math.PI),
  between(-700, 700).map((n) => n / 100),
);
const channels = fc.constantFrom('r', 'rg', 'gba', 'ra');
const space = fc.constantFrom('stored', 'linear');

/** An index into the player's masks. */
const mask = between(0, 2);
/** Chooses a source of another format. With `rgba` the call gets no `as`. */
const as = fc.constantFrom('gray', 'coverage', 'rgba');
const seldom = (arbitrary) => fc.oneof(arbitrary, fc.constant(undefined), fc.constant(undefined));

const plainStyle = some({
  blend: fc.constantFrom(...EXACT_BLENDS),
  threshold: byte,
  from,
  clip: seldom(rect),
});
const brushStyle = some({
  blend: fc.constantFrom(...BLENDS),
  threshold: byte,
  from,
  opacity: fraction,
  tint: fc.tuple(byte, byte, byte, byte),
  channels,
  scale: fc.oneof(scale, fc.tuple(scale, scale)),
  rotation: angle,
  filter: fc.constantFrom('nearest', 'linear'),
  wrap: fc.boolean(),
  space,
  origin: fc.constantFrom('corner', 'center'),
  antialias: fc.boolean(),
  normalFormat: fc.constantFrom('gl', 'dx'),
  mask: seldom(mask),
  clip: seldom(rect),
  as: seldom(as),
});
const fillStyle = some({
  blend: fc.constantFrom(...BLENDS),
  threshold: byte,
  opacity: fraction,
  channels,
  space,
  mask: seldom(mask),
  clip: seldom(rect),
});
/** Each option alone too, since a plainer patch takes another path. */
const thinned = fc
  .tuple(brushStyle, seed)
  .map(([style, bits]) =>
    Object.fromEntries(Object.entries(style).filter((_, i) => (bits >> i) & 1)),
  );

const index = between(0, 11);
const strip = some(
  {
    x: between(-2, 12),
    height: fc.oneof(between(-2, 300), between(300, 2 ** 31 - 1)),
    source: index,
    u: between(-2000, 2000).map((n) => n / 1000),
    shade: fraction,
    offset: between(-60, 60),
    blend: fc.constantFrom('replace', 'cutout'),
    threshold: byte,
  },
  ['x', 'height', 'source', 'u'],
);

function command(brushes) {
  const style = brushes ? fc.oneof(plainStyle, brushStyle, thinned) : plainStyle;
  const of = (weight, kind, fields = {}) => ({
    weight,
    arbitrary: all({ kind: fc.constant(kind), on: between(0, 1), ...fields }),
  });
  const placed = { source: index, x: coordinate, y: coordinate, style };
  return fc.oneof(
    of(8, 'apply', placed),
    of(4, 'applyMany', {
      source: index,
      count: between(0, 12),
      seed,
      style,
      each: brushes
        ? fc.subarray(['opacity', 'scale', 'rotation', 'from', 'tint'])
        : fc.subarray(['from']),
    }),
    of(2, 'fill', {
      colour: fc.oneof(fc.tuple(byte, byte, byte, byte), fc.constant([0, 0, 0, 0])),
      rect,
      style: brushes ? fc.oneof(fc.constant({}), fillStyle) : fc.constant({}),
    }),
    of(1, 'write', { seed, x: coordinate, y: coordinate }),
    of(2, 'save', { rect }),
    of(2, 'restore', { index }),
    of(2, 'strips', {
      strips: fc.array(strip, { maxLength: 30, size: 'max' }),
      shift: between(0, 70),
    }),
    of(2, 'update', { index, seed }),
    of(2, 'preview', placed),
    of(1, 'clearPreview'),
    of(3, 'commit'),
    of(3, 'undo'),
    of(2, 'redo'),
    of(1, 'revert', { rect: fc.option(rect, { nil: undefined, freq: 2 }) }),
    of(2, 'submit'),
    of(3, 'encode'),
    of(3, 'pause', { length: between(0, 12) }),
    of(1, 'visitor', { seed }),
    of(1, 'startRead'),
    of(1, 'read', { level: between(0, 2) }),
    of(1, 'look'),
  );
}

const side = fc.oneof(between(3, 150), fc.constantFrom(63, 64, 65, 128, 129));
const mipOptions = some({
  levels: between(1, 8),
  filter: fc.constantFrom('box', 'alpha', 'normal'),
});
const surface = (paged) =>
  all({
    width: side,
    height: side,
    seed,
    mips: fc.oneof(fc.boolean(), mipOptions),
    paged: paged ? fc.constantFrom('blank', 'filled', 'blank', false) : fc.constant(false),
    budget: fc.constantFrom(0, 300_000, Infinity, undefined),
    alpha: fc.constantFrom(undefined, 'straight', 'data'),
  });

export const program = ({ brushes = false, paged = false }) =>
  all({
    surfaces: fc.tuple(surface(paged), surface(paged)),
    sources: fc.array(all({ width: between(1, 70), height: between(1, 70), seed }), {
      minLength: 6,
      maxLength: 6,
    }),
    commands: fc.array(command(brushes), { minLength: 1, maxLength: 30, size: 'max' }),
  });
