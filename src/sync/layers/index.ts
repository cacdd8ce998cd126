export type { StackShareOptions } from '../options.ts';
export { SharedStack } from './stack.ts';
