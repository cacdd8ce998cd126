// The copy to an engine's texture, with a plain texture in the engine's place.

import { TextureMirror } from '../../src/adopt/texture-mirror.ts';
import { stateOf } from '../../src/api/editable.ts';
import { runtimeOf } from '../../src/api/patcher.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { USAGE } from '../support/rig.ts';

const test = await useDawn();

test('data is not premultiplied, and an edit of it is copied too', async ({ rig, patcher }) => {
  const splat = rig.surface({ ...noise(8, 8), alpha: 'data' });
  const texture = rig.texture({ size: [8, 8], usage: USAGE.COPY_SRC | USAGE.COPY_DST });
  const image = {
    attach() {},
    detach() {},
    gpuTextures: () => [{ texture, flipped: false, premultiplied: true }],
  };
  const target = { image, upsideDown: false, level: 0 };
  new TextureMirror(runtimeOf(patcher), stateOf(splat.gpu), target).resend();
  patcher.submit();
  assertTexels(await rig.peek(texture), splat.cpu);

  const other = rig.surface(noise(8, 8, 2));
  splat.gpu.edit(undefined, (encoder, to) =>
    encoder.copyTextureToTexture({ texture: other.gpu.texture }, { texture: to }, [8, 8]),
  );
  patcher.submit();
  assertTexels(await rig.peek(texture), other.cpu);
});
