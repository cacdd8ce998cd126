// Images from the user's disk, and the frame to it.

import type { Surface, TexelImage } from 'texpatch';
import { encodePng, loadImage } from 'texpatch/image';
import { messageOf, say } from '../../common/dom.ts';

export interface NamedImage {
  readonly name: string;
  readonly image: TexelImage;
}

/** Every WebGPU device takes a texture this large. */
const MAX_SIDE = 8192;

async function load(file: File): Promise<NamedImage> {
  try {
    const image = await loadImage(file, { format: 'rgba8unorm', maxSide: MAX_SIDE });
    return { name: file.name, image };
  } catch (cause) {
    throw new Error(`Could not open ${file.name}. ${messageOf(cause)}`, { cause });
  }
}

/** Hands `use` the first `most` of the chosen images. One bad file refuses them all. */
export function onImages(
  input: HTMLInputElement,
  most: number,
  use: (images: NamedImage[]) => void,
): void {
  let latest: File[];
  input.addEventListener('change', async () => {
    const chosen = [...(input.files as FileList)];
    if (chosen.length === 0) return;
    latest = chosen;
    // Otherwise choosing the same file again, perhaps mended, would fire no event.
    input.value = '';
    say('Opening…', 'lasting');
    try {
      const images = await Promise.all(chosen.slice(0, most).map(load));
      if (chosen !== latest) return;
      use(images);
      const names = images.map(({ name }) => name).join(', ');
      if (chosen.length <= most) say(`Opened ${names}.`);
      else say(`Opened ${names}: only the first ${most} of ${chosen.length} are used.`, 'lasting');
    } catch (error) {
      if (chosen === latest) say(messageOf(error), 'fault');
    }
  });
}

export async function saveFrame(surface: Surface): Promise<void> {
  const download = `raycaster-${surface.width}x${surface.height}.png`;
  say('Saving…', 'lasting');
  try {
    const href = URL.createObjectURL(await encodePng(surface));
    Object.assign(document.createElement('a'), { href, download }).click();
    URL.revokeObjectURL(href);
    say(`Saved ${download}.`);
  } catch (error) {
    say(`Could not save the frame. ${messageOf(error)}`, 'fault');
  }
}
