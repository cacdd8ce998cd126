// Encodes copies of single texels, for copy_texels.wgsl.

import * as bind from '../common/bindings.generated.ts';
import type { StorageFormat } from '../common/formats.ts';
import { roundUp } from '../common/numbers.ts';
import {
  copyTexels,
  MOVE_GROUP,
  MOVE_ORIGIN,
  MOVE_TO,
  MOVE_WORDS,
} from '../common/wgsl.generated.ts';
import type { Commands } from '../encode/commands.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { Subresource } from '../memory/handles.ts';
import type { Schedule } from '../plan/schedule.ts';
import { Words } from '../plan/words.ts';

/** The texels of one dispatch. */
const MAX_MOVES = 2 ** 21;

export const moveKernel = (format: StorageFormat): Variant => ({ kernel: copyTexels, format });

/** Copies of single texels, from one texture to others of its format. */
export class Moves {
  readonly #from: Subresource;
  readonly #lists = new Map<Subresource, Words>();

  constructor(from: Subresource) {
    this.#from = from;
  }

  /** Both places are pairs. */
  add(texture: Subresource, to: number, origin: number): void {
    let list = this.#lists.get(texture);
    if (!list) {
      list = new Words();
      this.#lists.set(texture, list);
    }
    const at = list.grow(MOVE_WORDS);
    list.data[at + MOVE_TO] = to;
    list.data[at + MOVE_ORIGIN] = origin;
  }

  schedule(schedule: Schedule): void {
    const from = this.#from;
    for (const [texture, list] of this.#lists) {
      // The last move is repeated, to fill its workgroup.
      for (let i = list.length, end = roundUp(i, MOVE_GROUP * MOVE_WORDS); i < end; i++)
        list.push(list.data[i - MOVE_WORDS]);
      for (let first = 0; first < list.length; first += MAX_MOVES * MOVE_WORDS) {
        const words = list.view().subarray(first, first + MAX_MOVES * MOVE_WORDS);
        const encode = (commands: Commands): void =>
          commands.dispatch(
            moveKernel(texture.format),
            {
              [bind.moves]: commands.frame.upload(words),
              [bind.surface]: texture,
              [bind.saved]: from,
            },
            words.length / MOVE_WORDS / MOVE_GROUP,
          );
        schedule.add({ kind: 'kernel', reads: [from], writes: [texture], encode });
      }
    }
  }
}
