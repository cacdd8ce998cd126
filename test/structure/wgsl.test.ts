import { expect, test } from 'vitest';
import * as files from '../../src/common/wgsl.generated.ts';
import { UPLOAD_ALIGNMENT } from '../../src/gpu/frame.ts';

test('an empty upload has room for any struct', () => {
  const structs = Object.entries(files).filter(([name]) => name.endsWith('_WORDS'));
  expect(structs.length).toBeGreaterThan(5);
  for (const [, words] of structs) expect(4 * words).toBeLessThanOrEqual(UPLOAD_ALIGNMENT);
});
