import { testShow } from './show.ts';
import { testEditing, testModel, useEngine } from './suite.ts';

const inPage = useEngine('three');

testEditing(inPage, {
  flipped: {},
  unflipped: { flipY: false },
  premultiplied: { premultiplyAlpha: true },
});
testModel(inPage);
testShow(inPage);
