// A bounding volume hierarchy, built by sorting along a Morton curve. Nodes stand in depth-first order, and
// each says where its subtree ends, so a search needs no stack.

import { Words } from '../plan/words.ts';

const LEAF_ITEMS = 6;
/** Of a Morton code, for each axis. */
const BITS = 10;

/** Widens the box at `at`, which is the least x, y, z and then the greatest, to hold an item. */
export type Enclose = (item: number, boxes: Float32Array, at: number) => void;

/** Whether a search has to look into the box at `at`. */
export type Meets = (boxes: Float32Array, at: number) => boolean;

function empty(boxes: Float32Array, at: number): void {
  boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
  boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
}

/** Puts two zeros after each of ten bits. */
function spread(value: number): number {
  let bits = (value | (value << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}

export class Bvh {
  readonly #enclose: Enclose;
  /** The items, leaf by leaf. */
  readonly #items: Uint32Array;
  /** For each node: its first item, and the node after its subtree. One more node ends the last leaf. */
  readonly #nodes: Uint32Array;
  readonly #boxes: Float32Array;

  constructor(items: Uint32Array, enclose: Enclose) {
    this.#enclose = enclose;
    this.#items = items;
    const nodes = new Words();
    // A key is a Morton code above an item's number. Doubles hold both exactly.
    const keys = new Float64Array(items.length);
    const split = (first: number, end: number): void => {
      const node = nodes.grow(2);
      nodes.data[node] = first;
      if (end - first > LEAF_ITEMS) {
        const middle = this.#middleOf(keys, first, end);
        split(first, middle);
        split(middle, end);
      }
      nodes.data[node + 1] = nodes.length / 2;
    };
    split(0, items.length);
    nodes.push(items.length);
    this.#nodes = nodes.view().slice();
    this.#boxes = new Float32Array(3 * (nodes.length - 1));
    this.refit();
  }

  /** Takes in that the items have moved. The tree keeps its shape. */
  refit(): void {
    const [nodes, boxes, items] = [this.#nodes, this.#boxes, this.#items];
    for (let node = nodes[1] - 1; node >= 0; node--) {
      const at = 6 * node;
      if (nodes[2 * node + 1] === node + 1) {
        empty(boxes, at);
        for (let i = nodes[2 * node]; i < nodes[2 * node + 2]; i++)
          this.#enclose(items[i], boxes, at);
        continue;
      }
      const second = 6 * nodes[2 * node + 3];
      for (let i = 0; i < 3; i++) {
        boxes[at + i] = Math.min(boxes[at + 6 + i], boxes[second + i]);
        boxes[at + 3 + i] = Math.max(boxes[at + 9 + i], boxes[second + 3 + i]);
      }
    }
  }

  /** Visits the items of every leaf that it `meets`, in no useful order. */
  search(meets: Meets, visit: (item: number) => void): void {
    const [nodes, boxes, items] = [this.#nodes, this.#boxes, this.#items];
    for (let node = 0; node < nodes[1]; ) {
      const after = nodes[2 * node + 1];
      if (!meets(boxes, 6 * node)) {
        node = after;
      } else if (after === ++node) {
        for (let i = nodes[2 * node - 2]; i < nodes[2 * node]; i++) visit(items[i]);
      }
    }
  }

  /**
   * Where the highest bit of the codes changes. A range with one code, as all have at first, is sorted within
   * its own bounds. So one vertex that lies far off does not crowd the rest into one cell.
   */
  #middleOf(keys: Float64Array, first: number, end: number): number {
    const codeAt = (index: number): number => (keys[index] / 2 ** 23) | 0;
    if (codeAt(first) === codeAt(end - 1) && keys[first] >= 0) this.#sort(keys, first, end);
    const changed = codeAt(first) ^ codeAt(end - 1);
    if (changed === 0) {
      // The items lie on top of each other, and no later sort could part them.
      if (keys[first] >= 0) keys.fill(-1, first, end);
      return (first + end) >> 1;
    }
    const bit = 1 << (31 - Math.clz32(changed));
    let [low, high] = [first, end - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (codeAt(middle) & bit) high = middle;
      else low = middle;
    }
    return high;
  }

  #sort(keys: Float64Array, first: number, end: number): void {
    const items = this.#items;
    const box = new Float32Array(6);
    const centres = new Float32Array(3 * (end - first));
    const [least, most] = [Infinity, -Infinity].map((it) => [it, it, it]);
    for (let i = first; i < end; i++) {
      empty(box, 0);
      this.#enclose(items[i], box, 0);
      for (let axis = 0; axis < 3; axis++) {
        const centre = Math.fround((box[axis] + box[axis + 3]) / 2);
        centres[3 * (i - first) + axis] = centre;
        if (centre < least[axis]) least[axis] = centre;
        if (centre > most[axis]) most[axis] = centre;
      }
    }
    const zoom = (2 ** BITS - 1) / Math.max(...most.map((it, axis) => it - least[axis]));
    for (let i = first; i < end; i++) {
      let code = 0;
      for (let axis = 0; axis < 3; axis++)
        code |= spread(((centres[3 * (i - first) + axis] - least[axis]) * zoom) | 0) << axis;
      keys[i] = code * 2 ** 23 + items[i];
    }
    keys.subarray(first, end).sort();
    for (let i = first; i < end; i++) items[i] = keys[i] % 2 ** 23;
  }
}

/** The numbers from `first` on. */
export function numbersFrom(first: number, count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = first + i;
  return numbers;
}
