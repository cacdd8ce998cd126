// What a stack's layers do on one map, and on each tile of it: the steps of composite.wgsl.

import { BLENDS, type BlendMode } from '../common/blends.ts';
import {
  BEGIN_GROUP,
  BEGIN_PASSING,
  BLEND_COLOUR,
  BLEND_TILE,
  END_GROUP,
} from '../common/wgsl.generated.ts';
import type { Region } from '../memory/handles.ts';
import type { TileTable } from './tile-table.ts';
import { blendOn, clipRuns, coversAll, type LayerNode } from './tree.ts';

/** One layer, as the kernel blends it. It has a `table`, or `parts`, or else only its colour. */
export interface Part {
  readonly blend: BlendMode;
  /** Whether it counts even where it is clear. */
  readonly covers: boolean;
  readonly opacity: number;
  readonly clipped: boolean;
  readonly mask: TileTable | undefined;
  readonly colour: readonly number[];
  readonly table?: TileTable;
  readonly parts?: readonly Part[];
  readonly passes?: boolean;
}

/** A mask on one tile of a map: a slot with its texels, the one value that it has there, or the mask itself if it must be stretched. */
export type MaskTile = Region | number | TileTable;

export interface Step {
  readonly action: number;
  readonly part: Part;
  readonly source: Region | undefined;
  readonly mask: MaskTile;
}

export const FULL_MASK = 255;

const CLEAR = [0, 0, 0, 0];
const PLAIN = { covers: false, opacity: 1, clipped: false, mask: undefined, colour: CLEAR };

export const colourPart = (colour: readonly number[]): Part => ({
  ...PLAIN,
  blend: BLENDS.replace,
  colour,
});

/** A group that passes through fades to its result, as `cutout` does with a threshold of 0. */
const FADE: BlendMode = { ...BLENDS.cutout, threshold: 0 };

/** What a layer holds on a map. None if that is nothing. */
function contentOf(node: LayerNode, map: string): Partial<Part> | undefined {
  if (node.kind === 'paint') return { table: node.surfaces[map].table };
  if (node.kind === 'group') return { parts: programOf(node.children, map) };
  return Object.hasOwn(node.colors, map) ? { colour: node.colors[map] } : undefined;
}

/** How a layer is applied, whatever it holds. */
function styleOf(node: LayerNode, map: string): Part {
  const blend = blendOn(node, map);
  const mask = node.maskEnabled ? node.mask?.table : undefined;
  return { ...PLAIN, blend: BLENDS[blend], covers: coversAll(blend), opacity: node.opacity, mask };
}

const shows = ({ visible, opacity }: LayerNode): boolean => visible && opacity > 0;

/** A base with the layers that are clipped to it, before the base's own blend, opacity and mask. */
export function runProgram([base, ...clipped]: readonly LayerNode[], map: string): Part[] {
  const content = contentOf(base, map);
  const above = clipped.filter(shows).flatMap((node) => {
    const own = contentOf(node, map);
    return own ? { ...styleOf(node, map), ...own, clipped: true } : [];
  });
  return content ? [{ ...PLAIN, blend: BLENDS.replace, ...content }, ...above] : [];
}

export function programOf(layers: readonly LayerNode[], map: string): Part[] {
  return clipRuns(layers).flatMap((run): Part | [] => {
    const [base] = run;
    if (!shows(base)) return [];
    const style = styleOf(base, map);
    if (run.length > 1) return { ...style, parts: runProgram(run, map) };
    const content = contentOf(base, map);
    const passing = base.passThrough && { blend: FADE, covers: false, passes: true };
    return content ? { ...style, ...content, ...passing } : [];
  });
}

/** Appends the steps of a tile. A part that cannot change it has none. */
export function addSteps(
  steps: Step[],
  parts: readonly Part[],
  tile: number,
  maskOn: (mask: TileTable, tile: number) => MaskTile,
): void {
  const start = steps.length;
  for (const part of parts) {
    // The base has nothing here.
    if (part.clipped && steps.length === start) return;
    const source = part.table?.pages.get(tile)?.slot;
    if (part.table && !source && !part.covers) continue;
    const mask = part.mask ? maskOn(part.mask, tile) : FULL_MASK;
    if (mask === 0) continue;
    if (!part.parts) {
      steps.push({ action: source ? BLEND_TILE : BLEND_COLOUR, part, source, mask });
      continue;
    }
    const action = part.passes ? BEGIN_PASSING : BEGIN_GROUP;
    const begun = steps.push({ action, part, source, mask: FULL_MASK });
    addSteps(steps, part.parts, tile, maskOn);
    if (steps.length === begun && !part.covers) steps.pop();
    else steps.push({ action: END_GROUP, part, source, mask });
  }
}
