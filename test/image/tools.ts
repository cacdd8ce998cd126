// ImageMagick and OpenImageIO, as second opinions. Tests that call them are skipped where they are absent.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const prints = (program, flag, words) => words.test(spawnSync(program, [flag]).stdout ?? '');

export const hasMagick = prints('convert', '-version', /ImageMagick/);
export const hasOiio = prints('oiiotool', '--help', /OpenImageIO/);

/** Runs a command in a folder that holds `files`. Gives the file `result`, or else what it prints. */
export function runTool(command, files, result) {
  const cwd = mkdtempSync(join(tmpdir(), 'texpatch-'));
  try {
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes);
    const [program, ...words] = command.split(' ').filter(Boolean);
    const printed = execFileSync(program, words, { cwd, stdio: 'pipe', maxBuffer: 2 ** 26 });
    return result ? readFileSync(join(cwd, result)) : printed;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Keeps OpenImageIO from multiplying colour by alpha. */
export const OIIO = 'oiiotool --no-autopremult';

/** The upright RGBA bytes that ImageMagick reads. */
export const readWithMagick = (file, type) =>
  new Uint8Array(
    runTool(`convert in.${type} -auto-orient -depth 8 rgba:-`, { [`in.${type}`]: file }),
  );

/** The entry of a TIFF's directory that says where its one strip starts. */
const STRIP_ENTRY = Buffer.from('1101040001000000', 'hex');

const RGBA_OF = [undefined, '0,0,0,=1.0', '0,0,0,1', '0,1,2,=1.0', '0,1,2,3'];

/** The RGBA floats that OpenImageIO reads. It hands them over in an uncompressed TIFF of one strip. */
export function readWithOiio(file, type, { width, height, components }) {
  const layout = `--ch ${RGBA_OF[components]} --chnames R,G,B,A --origin +0+0 --fullpixels`;
  const command = `${OIIO} in.${type} ${layout} -d float --scanline --attrib tiff:RowsPerStrip ${height} --compression none -o out.tif`;
  const tiff = runTool(command, { [`in.${type}`]: file }, 'out.tif');
  const start = tiff.readUInt32LE(
    tiff.indexOf(STRIP_ENTRY, tiff.readUInt32LE(4)) + STRIP_ENTRY.length,
  );
  return new Float32Array(new Uint8Array(tiff.subarray(start)).buffer, 0, width * height * 4);
}
