/** @deprecated Import from host-image.ts. */
export { arrayOf, bytesOf, formatOf, type HostImage as Picture } from './host-image.ts';
