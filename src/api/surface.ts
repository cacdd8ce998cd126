import { checkArea } from '../check/geometry.ts';
import { isEmpty, type Rect } from '../common/rect.ts';
import type { Sheet } from '../record/sheet.ts';
import { Editable } from './editable.ts';
import { INNER } from './inner.ts';
import type { Patcher } from './patcher.ts';

/** A texture to edit. Make one with `patcher.createSurface` or `patcher.wrap`. */
export class Surface extends Editable {
  /** The texture to draw with. It is always the same object. */
  readonly texture: GPUTexture;

  /** @internal */
  constructor(patcher: Patcher, sheet: Sheet, components: number, texture: GPUTexture) {
    super(patcher, sheet, components);
    this.texture = texture;
  }

  /** Takes in what was written to `texture` from outside, in a rectangle or anywhere. */
  invalidate(rect?: Rect): void {
    const sheet = this[INNER].checkWritable();
    const area = checkArea('rect', rect, sheet);
    if (!isEmpty(area)) sheet.invalidate(area);
  }
}
