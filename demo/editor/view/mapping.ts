import type { Point } from '../common/geometry.ts';
import type { Cursor } from '../share/peer.ts';
import type { Place } from '../tools/tool.ts';

/** Between a view's CSS pixels and places. Calling it in a component follows the view's camera. */
export interface Mapping {
  readonly view: Place['view'];
  placeAt(pixel: Point): Place | undefined;
  /** The pixel that is so many texels right of a place and below it. None if this view cannot tell. */
  pixelOf(place: Place, offset?: Point): Point | undefined;
  pixelOfPeer(cursor: Cursor): Point | undefined;
}
