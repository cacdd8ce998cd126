import { testEditing, testModel, useEngine } from './suite.ts';

const inPage = useEngine('babylon');

testEditing(inPage, {
  flipped: {},
  'unflipped sRGB': { invertY: false, useSRGBBuffer: true },
});
testModel(inPage);
