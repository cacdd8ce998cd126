/** A growing array of 32-bit words, which keeps its memory when it is cleared. */
export class Words {
  data: Uint32Array<ArrayBuffer>;
  length = 0;

  constructor(capacity = 16) {
    this.data = new Uint32Array(capacity);
  }

  /** Adds `count` words, of any value, and returns the index of the first. `data` may be replaced. */
  grow(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.data.length) {
      const larger = new Uint32Array(Math.max(this.length, this.data.length * 2));
      larger.set(this.data.subarray(0, start));
      this.data = larger;
    }
    return start;
  }

  push(word: number): void {
    const at = this.grow(1);
    this.data[at] = word;
  }

  view(): Uint32Array<ArrayBuffer> {
    return this.data.subarray(0, this.length);
  }
}
