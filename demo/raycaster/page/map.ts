import { CELLS, type Cell, COLUMNS, ROWS } from '../world/level.ts';
import type { Pose } from '../world/player.ts';

const squares = (wanted: (cell: Cell) => boolean): string =>
  CELLS.filter(wanted)
    .map(({ x, y }) => `M${x} ${y}h1v1h-1z`)
    .join('');

/** Draws the level from above, and gives a function that puts the player on it. */
export function drawMap(svg: SVGSVGElement): (pose: Pose) => void {
  svg.setAttribute('viewBox', `0 0 ${COLUMNS} ${ROWS}`);
  svg.innerHTML = `
    <path class="walls" d="${squares(({ wall }) => wall !== undefined)}"/>
    <path class="yard" d="${squares(({ roofed }) => !roofed)}"/>
    <path class="player" d="M0-.9.7.7 0 .3-.7.7z"/>`;
  const player = svg.lastElementChild as Element;
  return ({ x, y, heading }) =>
    player.setAttribute('transform', `translate(${x} ${y}) rotate(${heading})`);
}
