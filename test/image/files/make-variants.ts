// Makes the TGA, HDR and EXR files beside it. It needs ImageMagick and OpenImageIO:
//
//   npx tsx test/image/files/make-variants.ts

import { writeFileSync } from 'node:fs';
import { writePng } from '../png.ts';
import { OIIO, runTool } from '../tools.ts';
import {
  bytePattern,
  floatPattern,
  LOSSY_COMPRESSIONS,
  MAGICK_VARIANTS,
  OIIO_VARIANTS,
} from '../variants.ts';

function make(name, command, files) {
  const file = runTool(`${command} ${name}`, files, name);
  writeFileSync(new URL(name, import.meta.url), file);
  return file;
}

for (const [name, options, , change] of MAGICK_VARIANTS) {
  const { width, height, data } = bytePattern(change);
  const png = writePng({ width, height, samples: data });
  make(name, `convert in.png -orient TopLeft ${options}`, { 'in.png': png });
}

/** One channel of the float pattern as a PFM file, whose rows run from the bottom. */
function pfmOf(channel) {
  const { width, height, data } = floatPattern();
  const plane = new Float32Array(width * height).map(
    (_, i) => data[4 * ((height - 1 - Math.floor(i / width)) * width + (i % width)) + channel],
  );
  return Buffer.concat([Buffer.from(`Pf\n${width} ${height}\n-1\n`), Buffer.from(plane.buffer)]);
}

const planes = Object.fromEntries(
  [0, 1, 2, 3].map((channel) => [`${channel}.pfm`, pfmOf(channel)]),
);
const BARE = `${OIIO} --nosoftwareattrib`;
const joined = `${BARE} 0.pfm 1.pfm --chappend 2.pfm --chappend 3.pfm --chappend --chnames R,G,B,A`;

for (const [name, options] of OIIO_VARIANTS) make(name, `${joined} ${options} -o`, planes);
for (const name of LOSSY_COMPRESSIONS) {
  const file = make(`${name}.exr`, `${joined} -d half --compression ${name} -o`, planes);
  make(`${name}.read.exr`, `${BARE} in.exr --compression zip -o`, { 'in.exr': file });
}
