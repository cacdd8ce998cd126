import type { Patcher, Source, TexelImage } from 'texpatch';
import type { NamedImage } from './files.ts';

interface Choice {
  readonly source: Source;
  readonly radio: HTMLInputElement;
}

const THUMBNAIL = 128;

function thumbnail({ width, height, data }: TexelImage): HTMLCanvasElement {
  const canvas = document.createElement('canvas');
  const scale = THUMBNAIL / Math.max(width, height);
  const [resizeWidth, resizeHeight] = [width, height].map((side) => Math.ceil(side * scale));
  const texels = new ImageData(new Uint8ClampedArray(data), width, height);
  Object.assign(canvas, { width: resizeWidth, height: resizeHeight });
  // Not a bitmaprenderer context, in which Firefox shows the colour of transparent texels.
  createImageBitmap(texels, { resizeWidth, resizeHeight, resizeQuality: 'high' }).then((bitmap) =>
    canvas.getContext('2d', { willReadFrequently: true })?.drawImage(bitmap, 0, 0),
  );
  return canvas;
}

/** A radio button for each decal. */
export class DecalPicker {
  readonly #patcher: Patcher;
  readonly #group: HTMLElement;
  readonly #choices: Choice[] = [];

  constructor(patcher: Patcher, group: HTMLElement) {
    this.#patcher = patcher;
    this.#group = group;
  }

  get chosen(): Source {
    return (this.#choices.find(({ radio }) => radio.checked) as Choice).source;
  }

  /** Puts a decal in the next place, or in place of the last one. */
  set(index: number, { name, image }: NamedImage): void {
    const source = this.#patcher.createSource(image, { label: name });
    const radio = document.createElement('input');
    const label = document.createElement('label');
    Object.assign(radio, { type: 'radio', name: 'decal', className: 'visually-hidden' });
    label.title = name;
    label.append(radio, thumbnail(image), name);

    this.#choices[index]?.source.destroy();
    this.#group.children[index]?.remove();
    this.#choices[index] = { source, radio };
    this.#group.append(label);
  }

  choose(index: number): void {
    const choice = this.#choices[index];
    if (choice) choice.radio.checked = true;
  }
}
