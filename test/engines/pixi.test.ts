import { testEditing, useEngine } from './suite.ts';

const inPage = useEngine('pixi');

testEditing(inPage, {
  bitmap: {},
  'from Assets': { from: 'assets', lossy: true },
  'straight alpha': { alphaMode: 'no-premultiply-alpha' },
  'premultiplied file': { from: 'premultipliedFile', lossy: true },
  'BGRA buffer': { from: 'buffer', lossy: true },
});
