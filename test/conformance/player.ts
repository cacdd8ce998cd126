// Plays a random program on the GPU and on the reference, and compares all that can be seen.

import { assert } from 'chai';
import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { assertTexels, noise, positions, random } from '../support/images.ts';

export class Player {
  constructor(rig, { surfaces, sources }, format) {
    this.rig = rig;
    this.format = format;
    this.channels = noise(1, 1, 1, format).data.length;
    this.sources = sources.map(({ width, height, seed }) =>
      rig.source(noise(width, height, seed, format)),
    );
    this.sides = surfaces.map(({ width, height, seed, mips, paged, budget }) => {
      const image =
        paged === 'blank' ? { width, height, format } : noise(width, height, seed, format);
      const twin = paged ? rig.paged(image, { mips }) : rig.surface(image, { mips });
      const history =
        budget === undefined
          ? undefined
          : { gpu: new History(twin.gpu, { budget }), cpu: new reference.History(twin.cpu) };
      return { twin, history, saved: [], preview: undefined };
    });
    this.encoders = [];
    this.reads = [];
  }

  async play(commands) {
    try {
      for (const command of commands) await this[command.kind](this.sides[command.on], command);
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
  #source(index) {
    return index < 10 ? this.sources[index % 6] : this.sides[index - 10].twin;
  }

  /** Leaves out what the format has no channel for. */
  #fit({ blend, channels, ...style }) {
    const letters = channels?.replace(['', /[gba]/g, /[ba]/g][this.channels] ?? '', '');
    const erasing = blend === 'erase' && this.channels < 4;
    return { ...style, blend: erasing ? undefined : blend, channels: letters || undefined };
  }

  /** Keeps a wrapped patch within the limit on its size. */
  #style({ twin }, style) {
    return this.#fit(
      Math.min(twin.cpu.width, twin.cpu.height) < 24 ? { ...style, wrap: false } : style,
    );
  }

  #finishEncoders() {
    if (this.encoders.length === 0) return;
    this.rig.device.queue.submit(this.encoders.splice(0).map((encoder) => encoder.finish()));
    this.rig.patcher.submitted();
  }

  apply(side, { source, x, y, style }) {
    side.twin.apply(this.#source(source), { x, y, ...this.#style(side, style) });
  }

  applyMany(side, { source, count, seed, style, each }) {
    const whole = positions(count, 150, 150, seed, 40);
    const xy = seed % 2 ? whole : Float32Array.from(whole, (value) => value * 0.75);
    const next = random(seed);
    const list = (length, most) => new Float32Array(length).map(() => next() * most);
    const options = this.#style(side, style);
    // With two patches, a plain pair is refused as ambiguous.
    if (count === 2 && Array.isArray(options.scale)) options.scale = [options.scale, options.scale];
    if (each && seed % 3 === 0) options.opacity = list(count, 1);
    if (each && seed % 5 === 0) options.scale = list(count * (1 + (seed % 2)), 2);
    if (each && seed % 7 === 0) options.rotation = list(count, 7);
    side.twin.applyMany(this.#source(source), xy, options);
  }

  fill({ twin }, { colour, rect }) {
    twin.fill(colour.slice(0, this.channels), rect);
  }

  save({ twin, saved }, { rect }) {
    saved.push(twin.save(rect));
  }

  restore({ twin, saved }, { index }) {
    if (saved.length === 0) return;
    twin.restore(saved[index % saved.length]);
    if (index > 8) saved.splice(index % saved.length, 1)[0].gpu.destroy();
  }

  strips({ twin }, { strips, shift }) {
    twin.paintStrips(
      strips.map((it) => ({ ...it, x: it.x + shift, source: this.#source(it.source) })),
    );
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
    const { gpu, cpu } = this.#source(source);
    const options = { x, y, ...this.#style(side, style) };
    side.twin.gpu.preview(gpu, options);
    side.preview = [reference.crop(cpu), options];
  }

  clearPreview(side) {
    side.twin.gpu.clearPreview();
    side.preview = undefined;
  }

  commit({ history }) {
    if (history?.gpu.commit()) history.cpu.commit();
  }

  undo({ history }) {
    if (!history) return;
    if (history.gpu.undoCount > history.cpu.undoCount) history.cpu.commit();
    assert.strictEqual(history.gpu.undo(), history.cpu.undo());
  }

  redo({ history }) {
    if (!history) return;
    const open = history.gpu.undoCount > history.cpu.undoCount;
    assert.strictEqual(history.gpu.redo(), !open && history.cpu.redo());
  }

  revert({ history }, { rect }) {
    if (!history) return;
    if (history.gpu.undoCount > history.cpu.undoCount) history.cpu.commit();
    if (history.gpu.revert(rect)) history.cpu.revert(rect);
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
  visitor({ twin }, { seed }) {
    const visitor = this.rig.surface(noise(9, 9, seed, this.format));
    twin.apply(visitor, { x: seed % 50, y: seed % 31 });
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
  async read({ twin }, command) {
    this.#finishEncoders();
    const level = Math.min(command.level, twin.gpu.mipLevelCount - 1);
    const expected = reference.mips(reference.crop(twin.cpu))[level];
    const reading = twin.gpu.read({ level });
    twin.apply(this.sources[0], { x: 1, y: twin.cpu.height - 2 });
    assertTexels(await reading, expected, 0, `texels read from level ${level}`);
  }

  /** What the textures show, preview and all, at every level. */
  async look({ twin: { gpu, cpu }, preview }) {
    this.#finishEncoders();
    this.rig.patcher.submit();
    const shown = preview ? reference.preview(cpu, ...preview) : cpu;
    for (const [level, expected] of reference.mips(shown).slice(0, gpu.mipLevelCount).entries()) {
      const seen = reference.createImage({ ...expected, data: undefined });
      for (const { rect, texture } of gpu.pages?.({ level }) ?? [
        { rect: expected, texture: gpu.texture },
      ]) {
        const data = await this.rig.peek(texture, gpu.pages ? 0 : level, this.channels);
        reference.apply(seen, { ...cpu, ...rect, data }, { x: rect.x, y: rect.y });
      }
      assertTexels(seen.data, expected, 0, `texels shown at level ${level}`);
    }
  }
}
