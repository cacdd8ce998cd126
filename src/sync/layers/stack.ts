import type { Doc } from 'yjs';
import { noMoreOptions } from '../../check/values.ts';
import type { Rect } from '../../common/rect.ts';
import { type LayerStack, stackStateOf } from '../../layers/stack.ts';
import { LayerSurface } from '../../layers/surface.ts';
import { checkSharing, type StackShareOptions } from '../options.ts';
import { SharedEdits } from '../shared-edits.ts';
import { StackLink } from './link.ts';

/**
 * Shares a layer stack among the peers of a Yjs document. The stack, its layers and their surfaces are used as
 * ever, and this takes the place of a `LayerHistory`.
 */
export class SharedStack extends SharedEdits {
  readonly stack: LayerStack;
  readonly #link: StackLink;

  /** Every peer starts from an equal stack of 8-bit maps. The caller connects the document. */
  constructor(stack: LayerStack, doc: Doc, options?: StackShareOptions, ...surplus: []) {
    noMoreOptions('new SharedStack', surplus);
    const link = new StackLink(stack, checkSharing('stack', doc, options));
    super(link.replica);
    this.stack = stack;
    this.#link = link;
  }

  /** Returns a layer's surface or mask, or a rectangle of it, to the texels that all peers started from. */
  revert(surface: LayerSurface, rect?: Rect, ...surplus: []): void {
    noMoreOptions('revert', surplus);
    this.replica.check();
    const link = this.#link;
    const tiled = LayerSurface.checkIn(stackStateOf(this.stack), surface);
    link.logOf(tiled)?.revert(rect, (area) => link.journal.revert(tiled, area));
  }
}
