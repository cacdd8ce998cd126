// Plays a random program on the GPU and on the reference, and compares all that can be seen.

import { assert } from 'chai';
import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { assertTexels, noise, positions } from '../support/images.ts';
import { optionsOn, TOLERANCE } from '../support/rig.ts';
import {
  computes,
  fitMips,
  fitStyle,
  isResampled,
  listsFor,
  reachOf,
  silhouette,
} from './fitting.ts';
import { StepModel } from './steps.ts';

function halfToFloat(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return bits >> 15 ? -size : size;
}

export class Player {
  constructor(rig, { surfaces, sources }, format) {
    this.rig = rig;
    this.format = format;
    this.channels = noise(1, 1, 1, format).data.length;
    this.float = format in TOLERANCE;
    this.tolerance = TOLERANCE[format] ?? 0;
    this.sources = sources.map(({ width, height, seed }) =>
      rig.source(noise(width, height, seed, format)),
    );
    const grey = rig.source(noise(40, 30, 1, 'r8unorm'));
    /** By a style's `as`: a source of one channel, or else of four. */
    this.foreign = { gray: grey, coverage: grey, rgba: rig.source(noise(30, 40, 2)) };
    this.masks = [
      rig.source(noise(90, 70, 3, 'r8unorm')),
      rig.paged(noise(70, 130, 4, 'r32float')),
    ];
    this.sides = surfaces.map(({ width, height, seed, mips: asked, paged, budget, alpha }) => {
      const size = { width, height, format, alpha };
      const mips = fitMips(size, asked);
      const image = paged === 'blank' ? size : { ...noise(width, height, seed, format), alpha };
      const twin = paged ? rig.paged(image, { mips }) : rig.surface(image, { mips });
      const history =
        budget === undefined
          ? undefined
          : { gpu: new History(twin.gpu, { budget }), model: new StepModel(twin.cpu) };
      return { twin, history, sparse: paged === 'blank', saved: [], preview: undefined };
    });
    this.encoders = [];
    this.reads = [];
  }

  async play(commands) {
    try {
      for (const command of commands) {
        const side = this.sides[command.on];
        await this[command.kind](side, command);
        if (!side.history) continue;
        const { undoCount, redoCount } = side.history.gpu;
        assert.deepEqual({ undoCount, redoCount }, side.history.model.counts, command.kind);
      }
    } finally {
      this.#finishEncoders();
      await Promise.all(this.reads.splice(0));
    }
    for (const side of this.sides) {
      await this.look(side);
      await side.twin.check();
    }
  }

  /** Half of the indices are of the sources, and the rest favour the two surfaces. */
  #source(index, { as } = {}) {
    if (as) return this.foreign[as];
    return index < 10 ? this.sources[index % 6] : this.sides[index - 10].twin;
  }

  /** A command's style as the options of a twin. */
  #style({ twin }, { mask, ...style }) {
    const masks = [...this.masks, this.channels === 1 ? this.sides[0].twin : this.masks[0]];
    return fitStyle(twin.cpu, { ...style, mask: masks[mask] });
  }

  /**
   * Tells the model of the next write, which covers what `draw(mask)` does. An inexact one that covers
   * nothing may or may not open a step, so a fill of one texel opens it first.
   */
  #willWrite(side, draw, inexact = false) {
    const model = side.history?.model;
    if (!model) return;
    const tiles = model.tilesUnder(draw);
    if (inexact && tiles.size === 0 && !model.isOpen) {
      this.fill(side, { colour: [1, 2, 3, 4], rect: { x: 0, y: 0, width: 1, height: 1 } });
    }
    model.write(tiles, inexact);
  }

  /** Zeros are not written where a paged surface has no page, so only a changed texel is a sure write. */
  #willWriteZeros(side, write) {
    const before = side.twin.cpu;
    const draw = (mask) => {
      const after = reference.crop(before);
      write(after);
      after.data.forEach((value, i) => {
        if (value !== before.data[i]) mask.data[Math.floor(i / this.channels)] = 255;
      });
    };
    this.#willWrite(side, draw, true);
  }

  #apply(side, source, options) {
    const draw = (mask) => reference.apply(mask, ...silhouette(source.cpu, options));
    this.#willWrite(side, draw, isResampled(options));
    side.twin.apply(source, options);
  }

  /**
   * Floats are within their tolerance after each patch, and later patches could magnify that. So computed
   * texels are checked at once, and the model goes on from the GPU's.
   */
  async #adoptFloats({ twin }, patches = 1) {
    if (!this.float) return;
    this.#finishEncoders();
    const texels = await twin.gpu.read();
    assertTexels(texels, twin.cpu, patches * this.tolerance, 'computed texels');
    twin.cpu.data.set(texels);
  }

  async #peek(texture, level) {
    const valueBytes = this.format.match(/\d+/)[0] / 8;
    const bytes = await this.rig.peek(texture, level, this.channels * valueBytes);
    if (valueBytes === 2) return Float32Array.from(new Uint16Array(bytes.buffer), halfToFloat);
    return this.float ? new Float32Array(bytes.buffer) : bytes;
  }

  #finishEncoders() {
    if (this.encoders.length === 0) return;
    this.rig.device.queue.submit(this.encoders.splice(0).map((encoder) => encoder.finish()));
    this.rig.patcher.submitted();
  }

  async apply(side, { source, x, y, style }) {
    const options = { x, y, ...this.#style(side, style) };
    this.#apply(side, this.#source(source, style), options);
    if (computes(options) || style.as) await this.#adoptFloats(side);
  }

  async applyMany(side, { source, count, seed, style, each }) {
    const whole = positions(count, 150, 150, seed, 40);
    const xy = seed % 2 ? whole : Float32Array.from(whole, (value) => value * 0.75);
    const lists = listsFor(count, seed);
    const byPatch = Object.fromEntries(each.map((name) => [name, lists[name]]));
    const options = this.#style(side, { ...style, ...byPatch });
    // With two patches, a plain pair is refused as ambiguous.
    if (count === 2 && Array.isArray(options.scale)) options.scale = [options.scale, options.scale];
    if (byPatch.tint && seed % 2) options.tint = options.tint.flat();
    const [image, placement] = silhouette(this.#source(source, style).cpu, options);
    const draw = (mask) => reference.applyMany(mask, image, xy, placement);
    this.#willWrite(side, draw, isResampled(options));
    side.twin.applyMany(this.#source(source, style), xy, options);
    if (computes(options) || style.as) await this.#adoptFloats(side, count);
  }

  async fill(side, { colour, rect, style = {} }) {
    const texel = colour.slice(0, this.channels).map((byte) => (this.float ? byte / 255 : byte));
    const { blend, threshold, opacity, channels, space, mask, clip } = this.#style(side, style);
    const options = { blend, threshold, opacity, channels, space, mask, clip };
    if (side.sparse && !texel.some(Boolean)) {
      this.#willWriteZeros(side, (copy) =>
        reference.fill(copy, texel, rect, optionsOn('cpu', options)),
      );
    } else {
      this.#willWrite(side, (it) => reference.fill(it, [255], rect, { clip: reachOf(options) }));
    }
    side.twin.fill(texel, rect, options);
    if (computes(options)) await this.#adoptFloats(side);
  }

  write(side, { seed, x, y }) {
    const { width, height, data, format } = noise(1 + (seed % 70), 9, seed, this.format);
    this.#willWrite(side, (mask) =>
      reference.apply(mask, ...silhouette({ width, height }, { x, y })),
    );
    side.twin.gpu.write({ width, height, data }, { x, y });
    reference.apply(side.twin.cpu, { width, height, data, format }, { x, y });
  }

  save({ twin, saved }, { rect }) {
    saved.push(twin.save(rect));
  }

  restore(side, { index }) {
    const { twin, saved } = side;
    if (saved.length === 0) return;
    const chosen = saved[index % saved.length];
    if (side.sparse) this.#willWriteZeros(side, (copy) => reference.restore(copy, chosen.cpu));
    else this.#willWrite(side, (mask) => reference.fill(mask, [255], chosen.cpu.rect));
    twin.restore(chosen);
    if (index > 8) saved.splice(index % saved.length, 1)[0].gpu.destroy();
  }

  async strips(side, { strips, shift }) {
    const placed = strips.map((it) => ({
      ...it,
      x: it.x + shift,
      source: this.#source(it.source),
    }));
    const [source] = silhouette({ width: 1, height: 1 });
    const outlines = placed.map(({ x, height, offset }) => ({ x, height, offset, source, u: 0 }));
    this.#willWrite(side, (mask) => reference.paintStrips(mask, outlines));
    side.twin.paintStrips(placed);
    await this.#adoptFloats(side);
  }

  update(_, { index, seed }) {
    const source = this.sources[index % 6];
    source.cpu = noise(source.cpu.width, source.cpu.height, seed, this.format);
    if (index < 6) {
      source.gpu.update(source.cpu.data);
    } else {
      source.gpu.destroy();
      source.gpu = this.rig.patcher.createSource(source.cpu);
    }
  }

  preview(side, { source, x, y, style }) {
    const { gpu, cpu } = this.#source(source, style);
    const options = { x, y, ...this.#style(side, style) };
    side.twin.gpu.preview(gpu, optionsOn('gpu', options));
    const mask = options.mask && reference.crop(options.mask.cpu);
    side.preview = [reference.crop(cpu), { ...options, mask }];
  }

  clearPreview(side) {
    side.twin.gpu.clearPreview();
    side.preview = undefined;
  }

  commit({ history }) {
    assert.strictEqual(history?.gpu.commit(), history?.model.commit(), 'commit');
  }

  undo({ history }) {
    assert.strictEqual(history?.gpu.undo(), history?.model.undo(), 'undo');
  }

  redo({ history }) {
    assert.strictEqual(history?.gpu.redo(), history?.model.redo(), 'redo');
  }

  revert({ history }, { rect }) {
    const area = history?.model.isAmbiguous(rect) ? undefined : rect;
    assert.strictEqual(history?.gpu.revert(area), history?.model.revert(area), 'revert');
  }

  async submit({ history }) {
    this.#finishEncoders();
    this.rig.patcher.submit();
    await history?.gpu.settled();
  }

  encode(_, { on }) {
    if (on || this.encoders.length === 0)
      this.encoders.push(this.rig.device.createCommandEncoder());
    this.rig.patcher.encode(this.encoders.at(-1));
  }

  /** An await, perhaps between `encode` and the submit: a few microtasks, a timer, or the GPU's answers. */
  async pause(_, { length }) {
    if (length > 8) await this.rig.patcher.settled();
    else if (length > 4) await new Promise((resolve) => setTimeout(resolve, length - 5));
    else for (let i = 0; i < length; i++) await undefined;
  }

  /** A surface that is made, used and destroyed before the GPU has answered for its memory. */
  visitor(side, { seed }) {
    const visitor = this.rig.surface(noise(9, 9, seed, this.format));
    this.#apply(side, visitor, { x: seed % 50, y: seed % 31 });
    visitor.gpu.destroy();
    if (this.encoders.length === 0) this.rig.patcher.submit();
  }

  /** The read goes on beside the commands that follow. */
  startRead({ twin }) {
    this.#finishEncoders();
    const expected = reference.crop(twin.cpu);
    const checked = twin.gpu.read().then((texels) => assertTexels(texels, expected));
    checked.catch(() => {});
    this.reads.push(checked);
  }

  /** The read is left running while a write lands, which it must not see. */
  async read(side, command) {
    const { twin } = side;
    this.#finishEncoders();
    const level = Math.min(command.level, twin.gpu.mipLevelCount - 1);
    const expected = reference.mips(reference.crop(twin.cpu), { filter: twin.mipFilter })[level];
    const reading = twin.gpu.read({ level });
    this.#apply(side, this.sources[0], { x: 1, y: twin.cpu.height - 2 });
    assertTexels(
      await reading,
      expected,
      level && this.tolerance,
      `texels read from level ${level}`,
    );
  }

  /** What the textures show, preview and all, at every level. */
  async look({ twin: { gpu, cpu, mipFilter }, preview }) {
    this.#finishEncoders();
    this.rig.patcher.submit();
    const shown = preview ? reference.preview(cpu, ...preview) : cpu;
    for (const [level, expected] of reference
      .mips(shown, { levels: gpu.mipLevelCount, filter: mipFilter })
      .entries()) {
      const seen = reference.createImage({ ...expected, data: undefined });
      for (const { rect, texture } of gpu.pages?.({ level }) ?? [
        { rect: expected, texture: gpu.texture },
      ]) {
        const data = await this.#peek(texture, gpu.pages ? 0 : level);
        reference.apply(seen, { ...cpu, ...rect, data }, { x: rect.x, y: rect.y });
      }
      const tolerance = preview || level > 0 ? this.tolerance : 0;
      assertTexels(seen.data, expected, tolerance, `texels shown at level ${level}`);
    }
  }
}
