import type { Patchable, StripFrame } from 'texpatch';

const FIELDS = 6;

/** Collects strips in the typed arrays that `paintStrips` takes, and reuses them from frame to frame. */
export class Strips {
  /** The column that `add` draws in. */
  column = 0;
  #rows = 0;
  #count = 0;
  #fields = Array.from({ length: FIELDS }, () => new Float32Array(4096));
  readonly #sources = new Map<Patchable, number>();

  /** Starts a frame for a surface `rows` high. */
  clear(rows: number): void {
    this.#rows = rows;
    this.#count = 0;
    this.#sources.clear();
  }

  /** Stretches the source's column at `u` from row `top` down to, but not over, row `bottom`. */
  add(source: Patchable, u: number, top: number, bottom: number, shade: number): void {
    if (bottom <= top || bottom <= 0 || top >= this.#rows) return;
    if (this.#count === this.#fields[0].length) this.#grow();
    const sources = this.#sources;
    const fields = this.#fields;
    const i = this.#count++;
    fields[0][i] = this.column;
    fields[1][i] = sources.get(source) ?? sources.set(source, sources.size).size - 1;
    fields[2][i] = u;
    fields[3][i] = bottom - top;
    // Without an offset a strip is centred.
    fields[4][i] = top - Math.trunc((this.#rows - (bottom - top)) / 2);
    fields[5][i] = shade;
  }

  frame(): StripFrame {
    const used = this.#fields.map((field) => field.subarray(0, this.#count));
    const [x, source, u, height, offset, shade] = used;
    const sources = [...this.#sources.keys()];
    return { sources, x, source, u, height, offset, shade, blend: 'cutout' };
  }

  #grow(): void {
    this.#fields = this.#fields.map((field) => {
      const larger = new Float32Array(2 * field.length);
      larger.set(field);
      return larger;
    });
  }
}
