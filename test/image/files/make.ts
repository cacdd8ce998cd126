// Makes the files beside it, which no encoder among the project's packages can write. It needs cjpeg,
// cwebp and avifenc:
//
//   npx tsx test/image/files/make.ts

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blocks, grey, opaque } from '../blocks.ts';
import { RGB, RGBA, writePng } from '../png.ts';

const scratch = mkdtempSync(join(tmpdir(), 'texpatch-'));
for (const [name, change] of Object.entries({ clear: undefined, opaque, grey })) {
  const { width, height, data } = blocks(undefined, change);
  const rgb = data.filter((_, i) => i % 4 < 3);
  const png = change ? { type: RGB, samples: rgb } : { type: RGBA, samples: data };
  writeFileSync(join(scratch, `${name}.png`), writePng({ width, height, ...png }));
  const ppm = Buffer.concat([Buffer.from(`P6 ${width} ${height} 255\n`), rgb]);
  writeFileSync(join(scratch, `${name}.ppm`), ppm);
}

const COMMANDS = {
  'baseline.jpg': 'cjpeg -quality 100 -sample 1x1 -optimize -restart 1 -outfile @ opaque.ppm',
  'progressive.jpg': 'cjpeg -quality 100 -sample 1x1 -progressive -outfile @ opaque.ppm',
  'grey.jpg': 'cjpeg -quality 100 -grayscale -optimize -outfile @ grey.ppm',
  'lossless.webp': 'cwebp -lossless -exact clear.png -o @',
  'opaque.webp': 'cwebp -lossless opaque.png -o @',
  'lossy.webp': 'cwebp -q 100 grey.png -o @',
  'lossy-alpha.webp': 'cwebp -q 100 -exact clear.png -o @',
  'lossless.avif': 'avifenc --lossless clear.png @',
  'turned.avif': 'avifenc --lossless --irot 3 clear.png @',
  'mirrored.avif': 'avifenc --lossless --imir 1 clear.png @',
  'grey.avif': 'avifenc --yuv 400 --min 0 --max 0 grey.png @',
  'deep.avif': 'avifenc --depth 10 --yuv 444 --min 0 --max 0 opaque.png @',
};

for (const [name, command] of Object.entries(COMMANDS)) {
  const [program, ...words] = command.split(' ');
  const options = words.map((word) => (word === '@' ? join(import.meta.dirname, name) : word));
  execFileSync(program, options, { cwd: scratch, stdio: 'pipe' });
}
rmSync(scratch, { recursive: true });
