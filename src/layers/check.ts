// The options of a stack, and the properties of its layers.

import { stateOf } from '../api/editable.ts';
import { type Patcher, runtimeOf, Surface } from '../api/patcher.ts';
import { checkColour, unit } from '../check/style.ts';
import {
  checkLimit,
  type Fields,
  fields,
  flag,
  integer,
  keys,
  oneOf,
  openFields,
  refuse,
  text,
} from '../check/values.ts';
import { BLENDS, type Blend } from '../common/blends.ts';
import { MAX_PAGED_SIDE } from '../common/limits.ts';
import { PagedSurface, type PagedSurfaceOptions } from '../paged/surface.ts';
import { TileSet } from '../plan/tiles.ts';
import type { StackMap } from './map.ts';
import type { Output } from './options.ts';
import type { Shape } from './stack-state.ts';
import type { Properties } from './tree.ts';

const MAP_KEYS = keys('width', 'height', 'format', 'mips', 'output');
const STACK_KEYS = keys(...MAP_KEYS, 'maps', 'label');
const MAX_MAPS = 16;
/** Of an output that is too large for one texture. */
const PAGE_SIZE = 2048;

function checkOutput(patcher: Patcher, name: string, value: unknown): Output {
  if (!(value instanceof Surface || value instanceof PagedSurface))
    return refuse(name, value, 'a Surface or a PagedSurface');
  const state = stateOf(value).checkWritable();
  if (value.patcher !== patcher) refuse(name, value, "one of this patcher's", '', 'wrong-owner');
  if (state.journal)
    refuse(
      name,
      value,
      'one with no History',
      'Destroy that, and undo with a LayerHistory.',
      'wrong-state',
    );
  if (state.format.channels === 4 && !state.format.hasAlpha)
    refuse(name, value, "one without alpha: 'data'", 'Layers need alpha.', 'format-mismatch');
  // A budget that ran out would do so in a submit, when no call can be refused any more.
  const all = new TileSet(state);
  all.mark(0, 0, state.width, state.height);
  state.residency?.reserve(all, false);
  return value;
}

function checkSide(name: string, value: unknown): number {
  checkLimit(name, integer(name, value, 1), MAX_PAGED_SIDE, 'Make a smaller stack.');
  return value as number;
}

/** Makes the outputs that are not given. If one is refused, none is left. */
export function checkShape(patcher: Patcher, options: unknown): Shape {
  const { maxSide } = runtimeOf(patcher);
  const {
    maps,
    label: named = 'layers',
    ...common
  } = fields('options', options ?? null, STACK_KEYS);
  const label = text('label', named);
  if (maps !== undefined && common.output !== undefined)
    refuse('output', common.output, 'none along with maps', 'Give each map its own.');
  const entries = Object.entries(
    maps === undefined ? { color: common } : openFields('maps', maps, keys('a key for each map')),
  );
  if (entries.length === 0) refuse('maps', maps, 'the options of each map by its name');
  checkLimit('The number of maps', entries.length, MAX_MAPS, 'Make two stacks.');

  const owned: Output[] = [];
  const outputOf = (name: string, value: unknown): Output => {
    const own: Fields<string> = fields(`maps.${name}`, value, MAP_KEYS);
    const idle = ['format', 'mips'].find(
      (key) => own.output !== undefined && own[key] !== undefined,
    );
    if (idle) refuse(idle, own[idle], 'none along with output', 'That surface has its own.');
    if (own.output !== undefined) return checkOutput(patcher, 'output', own.output);
    const {
      width = common.width,
      height = common.height,
      format = common.format,
      mips = common.mips,
    } = own;
    const size = { width: checkSide('width', width), height: checkSide('height', height) };
    const settings = { ...size, format, mips, label: `${label} (${name})` } as PagedSurfaceOptions;
    const output =
      Math.max(size.width, size.height) <= maxSide
        ? patcher.createSurface(settings)
        : new PagedSurface(patcher, { ...settings, pageSize: PAGE_SIZE, budget: Infinity });
    owned.push(output);
    return output;
  };
  try {
    const outputs = entries.map(([name, value]) => [name, outputOf(name, value)] as const);
    if (new Set(outputs.map(([, it]) => it)).size < outputs.length)
      refuse('maps', maps, 'another output for each map');
    const { width = outputs[0][1].width, height = outputs[0][1].height } = common;
    return {
      width: checkSide('width', width),
      height: checkSide('height', height),
      label,
      outputs,
      owned,
    };
  } catch (error) {
    for (const output of owned) output.destroy();
    throw error;
  }
}

function checkBlend(name: string, value: unknown): Blend {
  if (value === 'normal') refuse(name, value, "'over', which is that blend's name here");
  oneOf(name, value, BLENDS);
  return value as Blend;
}

/** A value for some of the maps, by their names. */
function byMap<Value>(
  name: string,
  value: unknown,
  maps: readonly StackMap[],
  check: (name: string, value: unknown, map: StackMap) => Value,
): Readonly<Record<string, Value>> {
  const given = new Map(
    Object.entries(fields(name, value ?? null, keys(...maps.map((it) => it.name)))),
  );
  const entries = maps
    .filter((map) => given.get(map.name) !== undefined)
    .map((map) => [map.name, check(`${name}.${map.name}`, given.get(map.name), map)]);
  return Object.freeze(Object.fromEntries(entries));
}

/** On a map of one or two channels, a colour may have just those. */
export const checkFillColour = (
  name: string,
  value: unknown,
  { state }: StackMap,
): readonly number[] => Object.freeze(checkColour(name, value, state.format));

export type Settable = Exclude<keyof Properties, 'mask'>;

type Check<Value> = (name: string, value: unknown, maps: readonly StackMap[]) => Value;

export const PROPERTY_CHECKS: { readonly [Key in Settable]: Check<Properties[Key]> } = {
  name: text,
  visible: flag,
  opacity: unit,
  blend: checkBlend,
  blends: (name, value, maps) => byMap(name, value, maps, checkBlend),
  clipped: flag,
  maskEnabled: flag,
  alphaLocked: flag,
  passThrough: flag,
  colors: (name, value, maps) => byMap(name, value, maps, checkFillColour),
};
