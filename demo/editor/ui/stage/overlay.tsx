// The cursors that lie over a view, and a decal's handles.

import type { JSX } from 'preact';
import type { Work } from '../../document/work.ts';
import { addScaled } from '../../model/vector.ts';
import { room } from '../../session/state.ts';
import { colourOfPeer } from '../../share/peer.ts';
import { cloneSource } from '../../tools/brushes.ts';
import { pointer } from '../../tools/pen.ts';
import { tips, toolName } from '../../tools/settings.ts';
import { placed } from '../../tools/stamp.ts';
import type { Place } from '../../tools/tool.ts';
import type { Mapping } from '../../view/mapping.ts';
import { grabbing } from '../../view/pointing.ts';
import { Handles } from './handles.tsx';

const RING_POINTS = 48;

/** A cross, and the outline of the tool's tip as it lies on the surface. */
function cursorPath(mapping: Mapping, at: Place): string {
  const centre = mapping.pixelOf(at);
  if (!centre) return '';
  const tip = toolName.value === 'restore' && at.view === 'flat' ? undefined : tips[toolName.value];
  const ring = Array.from({ length: tip ? RING_POINTS : 0 }, (_, i) => {
    const [angle, radius] = [(2 * Math.PI * i) / RING_POINTS, (tip?.size.value ?? 0) / 2];
    const { x, y } =
      mapping.pixelOf(at, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) }) ?? centre;
    return `${x} ${y}`;
  });
  return `M${centre.x - 4} ${centre.y}h8m-4 -4v8${tip ? `M${ring.join('L')}Z` : ''}`;
}

function cloneOrigin(at: Place | undefined): Place | undefined {
  const source = toolName.value === 'clone' ? cloneSource.value : undefined;
  if (!source?.offset || !at || at.view !== source.at.view) return source?.at;
  const { offset, vector } = source;
  const hit = at.hit && vector && { ...at.hit, position: addScaled(at.hit.position, vector, 1) };
  return { ...at, x: at.x + offset.x, y: at.y + offset.y, hit };
}

function Cursors({ work, mapping }: { work: Work; mapping: Mapping }): JSX.Element {
  const at = grabbing.value ? undefined : pointer.value;
  const [own, origin] = [at, cloneOrigin(at)].map((it) => {
    const elsewhere = mapping.view === 'flat' && it?.hit && it.hit.material !== work.material.value;
    return it && !elsewhere ? cursorPath(mapping, it) : '';
  });
  return (
    <>
      <path class="under" d={own + origin} />
      <path class="cursor" d={own} />
      <path class="dashed" d={origin} />
    </>
  );
}

function Peers({ mapping }: { mapping: Mapping }): JSX.Element {
  return (
    <>
      {room.value?.presence.peers.value.map((peer) => {
        const pixel = peer.cursor && mapping.pixelOfPeer(peer.cursor);
        return (
          pixel && (
            <g
              key={peer.id}
              class="peer"
              fill={colourOfPeer(peer)}
              transform={`translate(${pixel.x} ${pixel.y})`}
            >
              <path d="M0 0l4 13l3 -5l6 -2z" />
              <text x={14} y={20}>
                {peer.name}
              </text>
            </g>
          )
        );
      })}
    </>
  );
}

export function Overlay(props: { work: Work; mapping: Mapping }): JSX.Element {
  const { mapping } = props;
  // The plain shapes have no points to put handles on, so the flat view shows those.
  const handlesIn = placed.value && (placed.value.hit ? 'model' : 'flat');
  return (
    <>
      <svg class="overlay" aria-hidden="true">
        <Cursors {...props} />
        <Peers mapping={mapping} />
      </svg>
      {placed.value && handlesIn === mapping.view && (
        <Handles at={placed.value} mapping={mapping} />
      )}
    </>
  );
}
