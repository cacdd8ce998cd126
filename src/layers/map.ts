// One map of a stack: its output, and which tiles of that are out of date.

import { stateOf } from '../api/editable.ts';
import { FORMATS, type FormatInfo, fullValue } from '../common/formats.ts';
import { tilesOf } from '../edit/draw.ts';
import type { KernelEdit } from '../edit/edit.ts';
import { clearPreview, setPreview } from '../edit/preview.ts';
import { record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { onPage } from '../plan/page-table.ts';
import { TileSet } from '../plan/tiles.ts';
import { composite, workOf } from './composite.ts';
import { markTiles } from './footprint.ts';
import type { Output } from './options.ts';
import { colourPart, programOf } from './program.ts';
import type { TiledState } from './tiled.ts';
import type { LayerNode } from './tree.ts';

export class StackMap {
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly output: Output;
  readonly state: SurfaceState;
  /** That of its layers, which always have alpha. */
  readonly format: FormatInfo;
  readonly dirty: TileSet;
  /** Whether the output's preview is that of the layers. */
  previewing = false;
  readonly #root: LayerNode;

  constructor(name: string, output: Output, root: LayerNode) {
    const state = stateOf(output);
    const { format } = state;
    this.name = name;
    this.width = state.width;
    this.height = state.height;
    this.output = output;
    this.state = state;
    this.format =
      format.channels === 4 ? format : FORMATS[format.float ? 'rgba32float' : 'rgba8unorm'];
    this.dirty = new TileSet(state);
    this.#root = root;
    state.lock = 'shows a LayerStack. Paint on one of its layers, and undo with a LayerHistory.';
  }

  /** Composites the tiles that are out of date. */
  update(): void {
    const { dirty, state } = this;
    const edit = this.#editOf(dirty);
    record(edit);
    dirty.clear();
    state.recorder.log.whenCancelled(() => {
      for (const box of edit.boxes) dirty.markRect(box);
    });
  }

  /** Shows the previews of these layers and masks, as a preview of the output. They must be drawn before it. */
  preview(surfaces: readonly TiledState[]): void {
    const tiles = new TileSet(this);
    for (const { preview, table } of surfaces)
      if (preview) markTiles(tiles, this, table, tilesOf(preview.edit).list);
    if (tiles.list.length > 0) setPreview(this.#editOf(tiles));
    else if (this.previewing) clearPreview(this.state);
    this.previewing = tiles.list.length > 0;
  }

  /** Gives the output back, with the texels that it has. */
  release(): void {
    if (this.previewing) clearPreview(this.state);
    this.state.lock = '';
    this.state.update = undefined;
  }

  #editOf(tiles: TileSet): KernelEdit {
    const { state, format, name } = this;
    const [table] = state.levels;
    // A map with no alpha has no clear texels, so its layers lie on black.
    const black = state.format.channels < 4 ? [colourPart([0, 0, 0, fullValue(format)])] : [];
    const draw = (): void => {
      const program = [...black, ...programOf(this.#root.children, name)];
      const work = workOf(program, this, tiles).flatMap((it) => {
        // A page that no layer reaches need not be made.
        const [page] = table.only
          ? [table.only]
          : table.under(it.rect, it.steps.length > black.length);
        return page ? { ...it, to: onPage(page, it.rect) } : [];
      });
      composite(state.recorder, format.storage, this, work);
    };
    const boxes = tiles.list.map((tile) => tiles.rectOf(tile));
    return { kind: 'kernel', target: state, reads: [], boxes, draw };
  }
}
